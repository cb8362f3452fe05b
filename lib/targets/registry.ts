import { Refusal } from "../core/refusal";
import type { Store } from "../store/store";
import type { Snapshot } from "../workspace/snapshot";
import { FilesTarget } from "./files/files-target";
import { HttpTarget } from "./http/http-target";
import { InboxTarget } from "./inbox/inbox-target";
import { SqlTarget } from "./sql/sql-target";
import type { Target } from "./target";

/** Undefined for a name that is not configured, which an agent executes. */
export function findTarget(store: Store, snapshot: Snapshot, name: string): Target | undefined {
  const settings = snapshot.policy.targets.get(name);
  switch (settings?.kind) {
    case "sql":
      return new SqlTarget(store, snapshot, name, settings);
    case "http":
      return new HttpTarget(store, snapshot, name, settings);
    case "files":
      return new FilesTarget(store, snapshot);
    case "inbox":
      return new InboxTarget(store, snapshot);
    case undefined:
      return undefined;
  }
}

export function requireTarget(store: Store, snapshot: Snapshot, name: string): Target {
  const target = findTarget(store, snapshot, name);
  if (!target) throw new Refusal("not_found", `The settings have no target named ${name}.`);
  return target;
}
