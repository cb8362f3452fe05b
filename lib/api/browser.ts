import { cookies } from "next/headers";
import type { ActionResult } from "../core/action-result";
import type { Person, Session } from "../core/actor";
import { Refusal } from "../core/refusal";
import { asRefusal } from "../store/outage";
import { type Store, servedStore } from "../store/store";
import { type Membership, personIn, workspacesOf } from "../workspace/workspaces";
import { sessionCookieName, sessionFromCookie } from "./auth";
import { errorResponse, FAULT_MESSAGE } from "./respond";
import type { RouteHandler } from "./route";

export interface Visit {
  store: Store;
  session: Session;
  person: Person;
  memberships: Membership[];
}

export async function currentSession(): Promise<Session | null> {
  const jar = await cookies();
  const store = servedStore();
  return sessionFromCookie(store, jar.get(sessionCookieName(store))?.value);
}

export async function requireSession(): Promise<Session> {
  const session = await currentSession();
  if (!session) throw new Refusal("unauthenticated", "Your session has ended. Sign in again.");
  return session;
}

export async function visitTo(workspace: string): Promise<Visit> {
  const session = await requireSession();
  const store = servedStore();
  const memberships = await workspacesOf(store, session.email);
  return { store, session, memberships, person: personIn(memberships, session.email, workspace) };
}

export async function attempt<Value>(work: () => Promise<Value>): Promise<ActionResult<Value>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    const refusal = asRefusal(error);
    if (!refusal) return { ok: false, code: "internal", message: FAULT_MESSAGE, issues: [] };
    return { ok: false, code: refusal.code, message: refusal.message, issues: refusal.details.issues ?? [] };
  }
}

/** The body of a server action. Anyone can post to one, so each call finds out afresh who is asking. */
export function asMember<Input, Value>(
  workspace: string,
  verb: (store: Store, person: Person, input: Input, session: Session) => Promise<Value>,
  input: Input,
): Promise<ActionResult<Value>> {
  return attempt(async () => {
    const { store, person, session } = await visitTo(workspace);
    return verb(store, person, input, session);
  });
}

/** Wraps a read that the pages make with their cookie. Changes go through server actions, which check the origin. */
export function browserRoute<Params = object>(
  handle: (call: Visit & { request: Request; params: Params }) => Promise<Response>,
): RouteHandler<Params & { workspace: string }> {
  return async (request, context) => {
    try {
      const params = await context.params;
      return await handle({ ...(await visitTo(params.workspace)), request, params });
    } catch (error) {
      return errorResponse(error);
    }
  };
}
