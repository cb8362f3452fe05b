import { compilePolicy } from "../core/settings/policy";
import { readSettings } from "../settings/document";

/** A settings document, checked and ready to run, with no store. */
export function policyOf(settings) {
  return compilePolicy(readSettings(JSON.stringify(settings)), 1);
}
