import type { z } from "zod";
import type { Capability, TargetSettings } from "../core/settings/settings";
import type { KindTraits } from "../core/targets/traits";
import { filesKind } from "./files/kind";
import { httpKind } from "./http/kind";
import { inboxKind } from "./inbox/kind";
import type { TargetKind } from "./kind";
import { sqlKind } from "./sql/kind";

export const TARGET_KINDS = {
  sql: sqlKind,
  http: httpKind,
  files: filesKind,
  inbox: inboxKind,
};

type Kinds = typeof TARGET_KINDS;

/** A capability of any kind, told apart by its `kind`. */
export type AnyCapability = {
  [Name in keyof Kinds]: z.output<NonNullable<Kinds[Name]["capabilities"]>["schema"]>;
}[keyof Kinds];

/** Each kind is only ever handed the settings that its own schemas gave. */
export type AnyKind = TargetKind<TargetSettings, Capability>;

export function allKinds(): Map<string, AnyKind> {
  return new Map(Object.entries<AnyKind>(TARGET_KINDS));
}

export function kindNamed(name: string): AnyKind | undefined {
  const kinds: Record<string, AnyKind> = TARGET_KINDS;
  return Object.hasOwn(kinds, name) ? kinds[name] : undefined;
}

/** Of a target that an agent carries out itself. */
const AGENT_TRAITS: KindTraits = {
  reads: null,
  verb: "run",
  keepsReceipts: false,
  canUndo: false,
  canLeaveOut: false,
  answersQueries: false,
  runsBeforeAnswering: false,
};

export function traitsOf(kind: string): KindTraits {
  return kindNamed(kind)?.traits ?? AGENT_TRAITS;
}
