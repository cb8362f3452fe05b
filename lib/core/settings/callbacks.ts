import type { Policy } from "../policy/rule";
import type { CallbackSettings } from "./settings";

/** `/hooks` covers `/hooks/a` and `/hooks?a`, but not `/hooks-of-others`. */
function liesUnder(url: string, prefix: string): boolean {
  return url.startsWith(prefix) && (prefix.endsWith("/") || /^([/?]|$)/.test(url.slice(prefix.length)));
}

/** The longest prefix that an address lies under. Both are already in the form that `URL` gives them. */
export function callbackFor({ callbacks }: Policy, url: string): CallbackSettings | undefined {
  // A receiver that decodes these before it routes would be led out from under the prefix.
  if (/%2f|%5c|\.\.;/i.test(new URL(url).pathname)) return undefined;
  return callbacks.filter(({ prefix }) => liesUnder(url, prefix)).sort((a, b) => b.prefix.length - a.prefix.length)[0];
}
