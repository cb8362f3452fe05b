import type { AuthOptions } from "next-auth";
import { decode } from "next-auth/jwt";
import NextAuth from "next-auth/next";
import CredentialsProvider from "next-auth/providers/credentials";
import { SECOND } from "../core/time";
import { log } from "../store/log";
import { asRefusal } from "../store/outage";
import { deriveKey } from "../store/secret";
import { perStore, type Store } from "../store/store";
import { endSession, findSession, SESSION_LIFETIME, type Session, signIn } from "../workspace/sessions";
import { FAULT_MESSAGE } from "./respond";

const secretOf = perStore("session-secret", (store) => deriveKey(store.secret, "sessions").toString("hex"));

function isSecure(store: Store): boolean {
  return store.url.startsWith("https:");
}

/** Browsers share cookies between ports, so the name tells installations on one host apart. */
export function sessionCookieName(store: Store): string {
  return `${isSecure(store) ? "__Host-" : ""}countersign-${store.nonce.slice(0, 8)}`;
}

/** The cookie only names a session. Whether that is still live is looked up on every request. */
export async function sessionFromCookie(store: Store, cookie: string | undefined): Promise<Session | null> {
  const token = await decode({ token: cookie, secret: secretOf(store) }).catch(() => null);
  return token?.sub ? findSession(store, token.sub) : null;
}

function optionsFor(store: Store): AuthOptions {
  const password = CredentialsProvider({
    credentials: { email: {}, password: {} },
    async authorize(credentials, { headers }) {
      const visitor = { address: headers?.["x-countersign-address"] ?? "", browser: headers?.["user-agent"] ?? "" };
      try {
        return await signIn(store, credentials, visitor);
      } catch (error) {
        // next-auth hands the message to the browser.
        throw new Error(asRefusal(error)?.message ?? FAULT_MESSAGE);
      }
    },
  });
  return {
    secret: secretOf(store),
    providers: [password],
    session: { strategy: "jwt", maxAge: SESSION_LIFETIME / SECOND },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    cookies: {
      sessionToken: {
        name: sessionCookieName(store),
        options: { httpOnly: true, sameSite: "lax", path: "/", secure: isSecure(store) },
      },
    },
    callbacks: {
      session: async ({ session, token }) =>
        (await findSession(store, token.sub ?? "")) ? session : { expires: session.expires },
    },
    events: {
      async signOut({ token }) {
        const session = await findSession(store, token?.sub ?? "");
        if (session) await endSession(store, session, { id: session.id });
      },
    },
    logger: { error: (code) => log.warn({ code }, "Sign-in problem"), warn: () => {} },
  };
}

export function handleAuth(store: Store, request: Request, context: unknown): Promise<Response> {
  return NextAuth(optionsFor(store))(request, context);
}
