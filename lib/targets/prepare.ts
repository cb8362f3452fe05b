import type { Actor } from "../core/actor";
import { parseInput, word } from "../core/fields";
import { requirePermission } from "../core/permissions";
import { Refusal } from "../core/refusal";
import type { Store } from "../store/store";
import { administer, logAction } from "../workspace/administer";
import { currentSnapshot } from "../workspace/snapshot";
import { requireTarget } from "./find";

export async function prepareTarget(store: Store, actor: Actor, input: unknown): Promise<string[]> {
  requirePermission(actor, "operate");
  const name = parseInput(word, input);
  const report = await requireTarget(store, await currentSnapshot(store, actor.workspaceId), name).prepare?.();
  if (!report) throw new Refusal("invalid", `Only a SQL target needs preparing, and ${name} is not one.`);
  await administer(store, actor, "operate", async (workspace) =>
    logAction(workspace, actor, "target.prepared", { name }),
  );
  return report;
}
