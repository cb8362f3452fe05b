import type { AuthOptions } from "next-auth";
import { decode } from "next-auth/jwt";
import NextAuth from "next-auth/next";
import CredentialsProvider from "next-auth/providers/credentials";
import type { OAuthConfig } from "next-auth/providers/oauth";
import type { Session } from "../core/actor";
import { SECOND } from "../core/time";
import type { Config } from "../store/config";
import { log } from "../store/log";
import { asRefusal } from "../store/outage";
import { deriveKey } from "../store/secret";
import { perStore, type Store } from "../store/store";
import { endSession, findSession, SESSION_LIFETIME, signIn } from "../workspace/sessions";
import { signInWithProvider } from "../workspace/single-sign-on";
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

const PROVIDER = "oidc";

function providerFor({ issuer, ...client }: NonNullable<Config["oidc"]>): OAuthConfig<Record<string, unknown>> {
  return {
    id: PROVIDER,
    type: "oauth",
    ...client,
    wellKnown: `${issuer}/.well-known/openid-configuration`,
    authorization: { params: { scope: "openid email" } },
    idToken: true,
    checks: ["pkce", "state", "nonce"],
    userinfo: {
      // Many providers keep the address, or whether it is verified, out of the ID token.
      async request({ client, tokens }) {
        const tokenSet = tokens as Exclude<Parameters<typeof client.userinfo>[0], string>;
        const claims = tokenSet.claims();
        if (claims.email_verified !== undefined || !client.issuer.metadata.userinfo_endpoint) return claims;
        return { ...(await client.userinfo(tokenSet)), iss: claims.iss };
      },
    },
    profile: ({ sub }) => ({ id: String(sub) }),
  };
}

function optionsFor(store: Store, { headers }: Request): AuthOptions {
  const { oidc, hasPasswords } = store.config;
  const visitor = { address: headers.get("x-countersign-address") ?? "", browser: headers.get("user-agent") ?? "" };
  const password = CredentialsProvider({
    credentials: { email: {}, password: {} },
    async authorize(credentials) {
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
    providers: [...(hasPasswords ? [password] : []), ...(oidc ? [providerFor(oidc)] : [])],
    session: { strategy: "jwt", maxAge: SESSION_LIFETIME / SECOND },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    cookies: {
      sessionToken: {
        name: sessionCookieName(store),
        options: { httpOnly: true, sameSite: "lax", path: "/", secure: isSecure(store) },
      },
    },
    callbacks: {
      async signIn({ user, account, profile }) {
        if (account?.provider !== PROVIDER) return true;
        const session = await signInWithProvider(store, profile, visitor).catch((error) => {
          throw new Error(asRefusal(error)?.code);
        });
        // The cookie is made from this, and names only our own session.
        if (session) user.id = session.id;
        return session !== null;
      },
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
  return NextAuth(optionsFor(store, request))(request, context);
}
