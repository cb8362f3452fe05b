import { LRUCache } from "lru-cache";
import { FORMAT } from "../core/format";
import { parseStored } from "../core/json/parse";
import { stringifyJson } from "../core/json/stringify";
import type { Policy } from "../core/policy/rule";
import { Refusal } from "../core/refusal";
import { compilePolicy, NO_RULES } from "../core/settings/policy";
import type { Settings } from "../core/settings/settings";
import type { Db, Row } from "./database";
import { upgraded } from "./formats/upgrade";
import { log } from "./log";
import type { Store } from "./store";
import { perStore } from "./store";

/** Few, because each holds compiled rules. Older versions are needed only while their proposals catch up. */
const policiesOf = perStore("policies", () => new LRUCache<string, Policy>({ max: 64 }));

export function settingsColumns(text: string, settings: Settings): Pick<Row.Settings, "text" | "parsed" | "format"> {
  return { text, parsed: stringifyJson(settings), format: FORMAT };
}

function policyIn(row: Row.Settings): Policy {
  try {
    const { parsed } = upgraded<{ parsed: string }>("settings", row, row.format);
    return compilePolicy(parseStored(parsed) as Settings, row.version);
  } catch (error) {
    // Throwing would lock the workspace, and with it the call that saves a good version.
    log.error({ err: error, workspace: row.workspaceId, version: row.version }, "Stored settings cannot be read");
    return { ...NO_RULES, version: row.version, isUnreadable: true };
  }
}

/** One version of a workspace's settings, ready to run. Version 0 is from before any was saved. */
export async function policyAt(store: Store, db: Db, workspaceId: number, version: number): Promise<Policy> {
  const key = `${workspaceId} ${version}`;
  const known = policiesOf(store).get(key);
  if (known) return known;
  const row = await db.settings.findFirst({ where: { workspaceId, version } });
  const policy = row ? policyIn(row) : NO_RULES;
  policiesOf(store).set(key, policy);
  return policy;
}

export function unreadableSettings(): Refusal {
  return new Refusal(
    "unavailable",
    "This workspace's stored settings are damaged, so no proposal can move. An Admin must save them again.",
    { retryAfterSeconds: 60 },
  );
}
