import { RateLimiterMemory, RateLimiterRes } from "rate-limiter-flexible";
import { shortDigest } from "../core/digest";
import { Refusal } from "../core/refusal";
import { plural } from "../core/text";
import { MINUTE, SECOND } from "../core/time";
import { perStore, type Store } from "../store/store";
import { passwordMatches, requirePasswords } from "./passwords";

/** The tighter limit is for one source, so a stranger cannot lock someone out with a handful of guesses. */
const limitersOf = perStore("password-throttle", () => ({
  fromOneSource: new RateLimiterMemory({ points: 5, duration: 5 * 60 }),
  fromAnywhere: new RateLimiterMemory({ points: 50, duration: 60 * 60 }),
}));

/** The one place where a password is tested. Attempts count before the test, so parallel guesses gain nothing. */
export async function checkPassword(store: Store, email: string, typed: string, source: string) {
  requirePasswords(store);
  const user = await store.read.user.findUnique({ where: { email } });
  const { fromOneSource, fromAnywhere } = limitersOf(store);
  // With the hash in the key, a password reset also lifts the throttle.
  const account = shortDigest(`${email} ${user?.passwordHash}`);
  try {
    await fromOneSource.consume(`${account} ${source}`);
    await fromAnywhere.consume(account);
  } catch (refused) {
    if (!(refused instanceof RateLimiterRes)) throw refused;
    const wait = plural(Math.ceil(refused.msBeforeNext / MINUTE), "minute");
    const retryAfterSeconds = Math.ceil(refused.msBeforeNext / SECOND);
    throw new Refusal("rate_limited", `Too many attempts. Try again in ${wait}.`, { retryAfterSeconds });
  }

  const matches = await passwordMatches(typed, user?.passwordHash);
  if (matches) {
    await fromOneSource.delete(`${account} ${source}`);
    await fromAnywhere.reward(account);
  }
  return { matches, user };
}
