import { z } from "zod";
import { type Actor, identityOf, nameOf } from "../core/actor";
import { sha256 } from "../core/digest";
import { integerBetween, optional, parseInput, text } from "../core/fields";
import { canonicalJson } from "../core/json/stringify";
import { requirePermission } from "../core/permissions";
import type { Policy } from "../core/policy/rule";
import { Refusal } from "../core/refusal";
import { compilePolicy, unmeetableRules } from "../core/settings/policy";
import type { Db } from "../store/database";
import { settingsColumns } from "../store/settings";
import type { Store } from "../store/store";
import { kindNamed } from "../targets/registry";
import { administer, logChange, revisit } from "../workspace/administer";
import type { Snapshot } from "../workspace/snapshot";
import { addRule } from "./add-rule";
import { DEFAULT_SETTINGS, normaliseText, readSettings } from "./document";

const HISTORY_SHOWN = 20;

const settingsInput = z.object({
  text: text.transform(normaliseText),
  base_version: optional(integerBetween(0, 2 ** 31 - 1)),
});

async function latest(db: Db, workspaceId: number) {
  const row = await db.settings.findFirst({ where: { workspaceId }, orderBy: { version: "desc" } });
  return { version: row?.version ?? 0, text: row?.text ?? DEFAULT_SETTINGS, author: row?.author };
}

export async function showSettings(store: Store, actor: Actor): Promise<{ version: number; text: string }> {
  requirePermission(actor, "administer");
  const { version, text } = await latest(store.read, actor.workspaceId);
  return { version, text };
}

function unsetSecrets({ targets, sources, webhooks, callbacks, slack }: Policy, stored: Snapshot["secrets"]): string[] {
  const names = new Set([
    ...[...targets.values()].flatMap((target) => kindNamed(target.kind)?.secrets(target) ?? []),
    ...[...sources.values(), ...webhooks.values(), ...callbacks].flatMap((one) => ("secret" in one ? one.secret : [])),
    ...(slack ? [slack] : []),
  ]);
  return [...names].flatMap((name) =>
    stored.has(name) ? [] : `Secret ${name} is not set yet. An operator sets it with "countersign secret set ${name}".`,
  );
}

export interface Applied {
  version: number;
  changed: boolean;
  warnings: string[];
}

/** With `base_version`, it is refused if anyone has saved since that version was read. */
export async function applySettings(store: Store, actor: Actor, input: unknown): Promise<Applied> {
  requirePermission(actor, "administer");
  const draft = parseInput(settingsInput, input);
  const settings = readSettings(draft.text);
  const policy = compilePolicy(settings, 0);

  return administer(store, actor, "administer", async (workspace, { roster, secrets, policy: inForce }) => {
    const current = await latest(workspace.db, workspace.id);
    const warnings = [...unmeetableRules(policy, roster), ...unsetSecrets(policy, secrets)];
    if (current.text === draft.text && !inForce.isUnreadable)
      return { version: current.version, changed: false, warnings };
    if (draft.base_version !== undefined && draft.base_version !== current.version) {
      throw new Refusal(
        "conflict",
        `Nothing was saved: you started from version ${draft.base_version}, ${current.author ? `and ${current.author} has since saved version ${current.version}` : "but none has been saved yet"}.`,
      );
    }

    const version = current.version + 1;
    await workspace.db.settings.create({
      data: {
        workspaceId: workspace.id,
        version,
        ...settingsColumns(draft.text, settings),
        author: nameOf(identityOf(actor)),
        createdAt: new Date(workspace.now),
      },
    });
    const content = canonicalJson(draft.text);
    workspace.keep({ hash: sha256(content), text: content });
    logChange(workspace, actor, "settings.applied", {
      version,
      rules: policy.rules.length,
      content_hash: sha256(content),
    });
    await revisit(workspace, { status: { in: ["pending", "approved"] } });
    return { version, changed: true, warnings };
  });
}

/** Newest first, from `before` down, each beside the text that it replaced. */
export async function settingsHistory(store: Store, actor: Actor, before?: number) {
  requirePermission(actor, "administer");
  const rows = await store.read.settings.findMany({
    where: { workspaceId: actor.workspaceId, ...(before && { version: { lt: before } }) },
    orderBy: { version: "desc" },
    take: HISTORY_SHOWN + 1,
  });
  return rows.slice(0, HISTORY_SHOWN).map(({ version, author, createdAt, text }, index) => ({
    version,
    author,
    at: createdAt.toISOString(),
    text,
    previous: rows[index + 1]?.text ?? DEFAULT_SETTINGS,
  }));
}

export type SettingsHistory = Awaited<ReturnType<typeof settingsHistory>>;

/** A draft with one more rule, from the form for people who do not write CEL. */
export function draftRule(actor: Actor, input: unknown): string {
  requirePermission(actor, "administer");
  return addRule(input);
}
