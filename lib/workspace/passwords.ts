import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { text } from "../core/fields";
import { Refusal } from "../core/refusal";
import type { Store } from "../store/store";

export const password = text.min(8, "Use at least 8 characters.").max(1_000, "Use at most 1,000 characters.");

/** One of OWASP's equivalent scrypt settings; it takes 32 MB for each sign-in under way. */
const COST = { N: 2 ** 15, r: 8, p: 3 };

function stretch(typed: string, salt: string, cost: typeof COST): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    // Keyboards differ in whether "é" is one code point or two.
    scrypt(typed.normalize("NFKC"), salt, 32, { ...cost, maxmem: 256 * cost.N * cost.r }, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

export async function hashPassword(typed: string): Promise<string> {
  const salt = randomBytes(16).toString("hex");
  return ["scrypt", COST.N, COST.r, COST.p, salt, (await stretch(typed, salt, COST)).toString("hex")].join("$");
}

/** Does the same work when there is no hash, so that timing does not tell who has an account. */
export async function passwordMatches(typed: string, hash: string | null | undefined): Promise<boolean> {
  const [, N = COST.N, r = COST.r, p = COST.p, salt = "", key] = hash?.split("$") ?? [];
  const stretched = await stretch(typed, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return key !== undefined && timingSafeEqual(stretched, Buffer.from(key, "hex"));
}

export function requirePasswords({ config }: Store): void {
  if (!config.hasPasswords) throw new Refusal("forbidden", "Passwords are turned off here. Use single sign-on.");
}
