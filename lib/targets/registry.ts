import { Refusal } from "../core/refusal";
import type { TargetSettings } from "../core/settings/target-schema";
import type { Store } from "../store/store";
import type { Snapshot } from "../workspace/snapshot";
import { SqlTarget } from "./sql/sql-target";
import type { Target } from "./target";

type Kind = new (store: Store, snapshot: Snapshot, name: string, settings: TargetSettings) => Target;

const KINDS: Record<TargetSettings["kind"], Kind> = { sql: SqlTarget };

/** Undefined for a name that is not configured, which an agent executes. */
export function findTarget(store: Store, snapshot: Snapshot, name: string): Target | undefined {
  const settings = snapshot.policy.targets.get(name);
  return settings && new KINDS[settings.kind](store, snapshot, name, settings);
}

export function requireTarget(store: Store, snapshot: Snapshot, name: string): Target {
  const target = findTarget(store, snapshot, name);
  if (!target) throw new Refusal("not_found", `The settings have no target named ${name}.`);
  return target;
}
