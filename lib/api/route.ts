import { RateLimiterMemory } from "rate-limiter-flexible";
import type { Actor } from "../core/actor";
import type { Json } from "../core/json/value";
import { Refusal } from "../core/refusal";
import { perStore, type Store, servedStore } from "../store/store";
import { present } from "../views/present";
import { authenticate } from "../workspace/authenticate";
import type { Loaded } from "../workspace/loaded";
import { readBearer, readHeader, readJson } from "./request";
import { errorResponse, json } from "./respond";

export interface Call<Params> {
  store: Store;
  actor: Actor;
  request: Request;
  params: Params;
}

interface RouteContext<Params> {
  params: Promise<Params>;
  /** The table that this route was found in. Next gives none. */
  routes?: RouteTable;
}

export type RouteHandler<Params> = (request: Request, context: RouteContext<Params>) => Promise<Response>;

/** The exports of the API's route files, by the path of each one's folder. The build generates it. */
export type RouteTable = Record<string, Record<string, RouteHandler<never>>>;

const limiterOf = perStore("rate-limiter", ({ config }) =>
  config.rateLimit > 0 ? new RateLimiterMemory({ points: config.rateLimit, duration: 1 }) : null,
);

/** Wraps a route that takes no key. Every error has one shape. */
export function openRoute<Params = object>(
  handle: (store: Store, request: Request, params: Params, routes: RouteTable) => Promise<Response>,
): RouteHandler<Params> {
  return async (request, context) => {
    try {
      return await handle(servedStore(), request, await context.params, context.routes ?? {});
    } catch (error) {
      return errorResponse(error);
    }
  };
}

/** Wraps a route that knows who is calling. Permission is the verb's to check. */
export function route<Params = object>(handle: (call: Call<Params>) => Promise<Response>): RouteHandler<Params> {
  return openRoute<Params>(async (store, request, params) =>
    handle({ store, actor: await callerOf(store, request), request, params }),
  );
}

export async function answerWith(
  store: Store,
  actor: Actor,
  loaded: Loaded & { created?: boolean },
): Promise<Response> {
  return json(await present(store, actor, loaded), loaded.created ? 201 : 200);
}

type ProposalVerb = (store: Store, actor: Actor, reference: string, input: Json) => Promise<Loaded>;

/** A POST on one proposal: its body goes to the verb, and the proposal comes back. */
export function proposalRoute(verb: ProposalVerb) {
  return route<{ id: string }>(async ({ store, actor, request, params }) =>
    answerWith(store, actor, await verb(store, actor, params.id, await readJson(request))),
  );
}

async function callerOf(store: Store, request: Request): Promise<Actor> {
  const secret = readBearer(request);
  if (!secret) {
    throw new Refusal("unauthenticated", "Send an agent key or a personal token as Authorization: Bearer KEY.");
  }
  const actor = await authenticate(store, secret, {
    tenant: readHeader(request, "countersign-tenant"),
    principal: readHeader(request, "countersign-principal"),
  });
  await limiterOf(store)
    ?.consume(actor.credential)
    .catch(() => {
      throw new Refusal("rate_limited", `A key may make ${store.config.rateLimit} requests a second.`);
    });
  return actor;
}
