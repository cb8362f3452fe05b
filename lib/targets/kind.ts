import type { z } from "zod";
import type { JsonObject } from "../core/json/value";
import type { Capability, Problem, TargetSettings } from "../core/settings/settings";
import type { KindTraits } from "../core/targets/traits";
import type { Store } from "../store/store";
import type { Snapshot } from "../workspace/snapshot";
import type { Target } from "./target";

/** What a target is opened with. */
export interface TargetContext<Own extends TargetSettings = TargetSettings, Offered extends Capability = Capability> {
  store: Store;
  snapshot: Snapshot;
  name: string;
  settings: Own;
  /** Those that name this target. */
  capabilities: ReadonlyMap<string, Offered>;
}

/** All that Countersign knows about one kind of target. A kind is this, in a folder, and a line in `registry.ts`. */
export interface TargetKind<Own extends TargetSettings = TargetSettings, Offered extends Capability = never> {
  traits: KindTraits;
  /** Null for a target that every workspace has, under the kind's own name. */
  settings: z.ZodType<Own> | null;
  /** Null where any operation can be proposed. Otherwise only these can, by the agents that they allow. */
  capabilities: {
    schema: z.ZodType<Offered>;
    /** What is wrong between fields that are each well formed. */
    problems(capability: Offered): Problem[];
    /** What callers are told about it, beside its arguments. */
    describe(capability: Offered): JsonObject;
    /** The fields of its own that decide what running it does. */
    behaviour(capability: Offered): JsonObject;
  } | null;
  /** The settings that decide what running does. When they change, open proposals go stale. */
  behaviour(settings: Own): JsonObject;
  /** The names of the secrets that it uses. */
  secrets(settings: Own): string[];
  open(context: TargetContext<Own, Offered>): Target;
}
