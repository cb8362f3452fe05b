import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { httpUrl, integerBetween, optional, parseInput } from "../core/fields";
import { refuseField } from "../core/refusal";

const hostAndPort = z.string().transform((entry, context) => {
  const address = `http://${entry.replace(/^https?:\/\//i, "")}`;
  const port = /:(\d+)\/?$/.exec(address)?.[1];
  if (port && URL.canParse(address)) return `${new URL(address).hostname}:${Number(port)}`;
  context.addIssue({ code: "custom", message: `${entry} must be a host and a port, such as localhost:5678.` });
  return z.NEVER;
});

const flag = optional(z.string().trim().pipe(z.stringbool("Must be on or off.")));

const environment = z.object({
  COUNTERSIGN_DATA: optional(z.string()),
  COUNTERSIGN_DATABASE_URL: optional(
    z
      .string()
      .trim()
      .regex(/^postgres(ql)?:\/\//, "Must start with postgres://, or be unset for SQLite."),
  ),
  COUNTERSIGN_SECRET: optional(
    z.string().trim().min(16, "Must be at least 16 characters. Make one with: openssl rand -hex 32"),
  ),
  COUNTERSIGN_URL: optional(
    z
      .url({ protocol: /^https?$/, error: "Must be an address such as https://countersign.example.com.", abort: true })
      .refine((url) => new URL(url).pathname === "/", "Must have no path. Give Countersign a host or port of its own.")
      .transform((url) => new URL(url).origin),
  ),
  COUNTERSIGN_HOST: optional(z.string().trim()),
  COUNTERSIGN_ALLOWED_HOSTS: optional(
    z
      .string()
      .transform((list): string[] => list.match(/[^\s,]+/g) ?? [])
      .pipe(z.array(hostAndPort)),
  ),
  COUNTERSIGN_SMTP_URL: optional(
    z.url({ protocol: /^smtps?$/, error: "Must be an address such as smtps://user:password@mail.example.com." }),
  ),
  COUNTERSIGN_MAIL_FROM: optional(z.string().trim().includes("@", "Must be an email address.")),
  COUNTERSIGN_MODEL_URL: optional(httpUrl.transform((url) => url.replace(/(\/chat\/completions)?\/*$/, ""))),
  COUNTERSIGN_MODEL_NAME: optional(z.string().trim()),
  COUNTERSIGN_MODEL_KEY: optional(z.string().trim()),
  COUNTERSIGN_OIDC_ISSUER: optional(
    httpUrl.transform((url) => url.replace(/(\/\.well-known\/openid-configuration)?\/*$/, "")),
  ),
  COUNTERSIGN_OIDC_CLIENT_ID: optional(z.string().trim()),
  COUNTERSIGN_OIDC_CLIENT_SECRET: optional(z.string().trim()),
  COUNTERSIGN_OIDC_NAME: optional(z.string().trim()),
  COUNTERSIGN_PASSWORDS: flag,
  COUNTERSIGN_LOG_REQUESTS: flag,
  COUNTERSIGN_METRICS_TOKEN: optional(z.string().trim().min(16, "Must be at least 16 characters.")),
  COUNTERSIGN_RATE_LIMIT: optional(integerBetween(0, 1_000_000)),
  PORT: optional(integerBetween(0, 65_535)),
});

export function readConfig(variables: Record<string, string | undefined>) {
  const env = parseInput(environment, variables);
  /** Some variables are of no use without another. */
  const alsoSet = (
    name: `COUNTERSIGN_${"MAIL_FROM" | "MODEL_NAME" | `OIDC_${"ISSUER" | "CLIENT_ID" | "CLIENT_SECRET"}`}`,
    cause: string,
  ) => {
    const value = env[name];
    if (value === undefined) throw refuseField(name, `Required when ${cause} is set.`);
    return value;
  };
  const { COUNTERSIGN_SMTP_URL: smtpUrl, COUNTERSIGN_MODEL_URL: modelUrl, COUNTERSIGN_OIDC_ISSUER: issuer } = env;
  if (env.COUNTERSIGN_PASSWORDS === false) alsoSet("COUNTERSIGN_OIDC_ISSUER", "COUNTERSIGN_PASSWORDS=off");
  return {
    // Service managers and .env files pass a leading "~" through unexpanded.
    dataFolder: resolve((env.COUNTERSIGN_DATA ?? "~/.countersign").replace(/^~(?=$|\/)/, homedir())),
    // Worked out once, because Next's copy of this module cannot tell where it is.
    root: packageRoot(),
    databaseUrl: env.COUNTERSIGN_DATABASE_URL,
    secret: env.COUNTERSIGN_SECRET,
    url: env.COUNTERSIGN_URL,
    host: env.COUNTERSIGN_HOST ?? "127.0.0.1",
    port: env.PORT ?? 3000,
    allowedHosts: env.COUNTERSIGN_ALLOWED_HOSTS ?? [],
    mail: smtpUrl ? { url: smtpUrl, from: alsoSet("COUNTERSIGN_MAIL_FROM", "COUNTERSIGN_SMTP_URL") } : undefined,
    model: modelUrl
      ? {
          url: modelUrl,
          name: alsoSet("COUNTERSIGN_MODEL_NAME", "COUNTERSIGN_MODEL_URL"),
          key: env.COUNTERSIGN_MODEL_KEY,
        }
      : undefined,
    oidc: issuer
      ? {
          issuer,
          clientId: alsoSet("COUNTERSIGN_OIDC_CLIENT_ID", "COUNTERSIGN_OIDC_ISSUER"),
          clientSecret: alsoSet("COUNTERSIGN_OIDC_CLIENT_SECRET", "COUNTERSIGN_OIDC_ISSUER"),
          name: env.COUNTERSIGN_OIDC_NAME ?? "single sign-on",
        }
      : undefined,
    hasPasswords: env.COUNTERSIGN_PASSWORDS ?? true,
    logsRequests: env.COUNTERSIGN_LOG_REQUESTS ?? false,
    metricsToken: env.COUNTERSIGN_METRICS_TOKEN,
    rateLimit: env.COUNTERSIGN_RATE_LIMIT ?? 200,
  };
}

export type Config = ReturnType<typeof readConfig>;

/** The package's own folder, from the sources as from the bundle. */
export function packageRoot(): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, "package.json")) && folder !== dirname(folder)) folder = dirname(folder);
  return folder;
}
