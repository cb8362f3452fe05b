import type { z } from "zod";
import { word } from "../../core/fields";
import { whyStale } from "../../core/lifecycle/execute";
import type { Finding } from "../../core/lifecycle/finding";
import type { Ending } from "../../core/lifecycle/finish";
import { RECORD_UNCHANGED } from "../../core/lifecycle/rechecks";
import { capabilitySchema, targetSchema } from "../../core/settings/fields";
import type { Staging } from "../../core/targets/staging";
import { SECOND } from "../../core/time";
import { storedJson } from "../../store/formats/upgrade";
import type { TargetContext, TargetKind } from "../../targets/kind";
import type { OutsideTarget } from "../../targets/target";

// A whole kind of target in one file, for tests and as a model for real ones: named counters that agents add to.

/** As the registry and the settings name it. */
export const KIND = "counter";

const settings = targetSchema(KIND, { board: word });
const capability = capabilitySchema(KIND, { counter: word });

type CounterSettings = z.output<typeof settings>;
type CounterCapability = z.output<typeof capability>;

interface Plan {
  counter: string;
  from: number;
  to: number;
}

const storedPlan = storedJson<Plan>("counter plan");

/** Stands in for the other system: its counters by board and name, and its record of each revision that it has run. */
export const counters = new Map<string, number>();
const receipts = new Set<string>();

function stagingOf(plan: Plan, title: string): Staging {
  return {
    changes: [{ kind: "json", label: plan.counter, before: plan.from, after: plan.to }],
    evidence: [],
    sealed: storedPlan.write(plan),
    title,
    reversible: true,
  };
}

function compare({ counter, from }: Plan): Finding {
  const passed = (counters.get(counter) ?? 0) === from;
  return { condition: RECORD_UNCHANGED, source: null, passed, detail: passed ? null : `${counter} has changed.` };
}

const succeeded = (to: number): Ending => ({ outcome: "succeeded", result: { value: to }, written: [] });

function openCounters({ settings, capabilities }: TargetContext<CounterSettings, CounterCapability>): OutsideTarget {
  return {
    lease: 5 * SECOND,

    async stage({ envelope: { target_system, action } }) {
      const counter = `${settings.board}/${capabilities.get(target_system.operation)?.counter}`;
      const from = counters.get(counter) ?? 0;
      return stagingOf({ counter, from, to: from + Number(action.amount) }, `Add ${action.amount} to ${counter}`);
    },

    async invert({ sealed, title }) {
      const { counter, from, to } = storedPlan.read(sealed);
      return stagingOf({ counter, from: to, to: from }, title);
    },

    recheck: async (sealed) => ({ finding: compare(storedPlan.read(sealed)), drift: [] }),

    async apply({ id, sealed }) {
      const plan = storedPlan.read(sealed);
      const finding = compare(plan);
      if (!finding.passed)
        return { findings: [finding], ending: { outcome: "stale", reason: whyStale(finding), drift: [] } };
      counters.set(plan.counter, plan.to);
      receipts.add(id);
      return { findings: [finding], ending: succeeded(plan.to) };
    },

    recover: async ({ id, sealed }) =>
      receipts.has(id) ? succeeded(storedPlan.read(sealed).to) : { outcome: "rolled_back", reason: "Nothing ran." },
  };
}

export const counterKind: TargetKind<CounterSettings, CounterCapability> = {
  traits: {
    reads: { from: "counter board", unchanged: "The counter is unchanged", again: "Restage", showsAction: false },
    verb: "add",
    keepsReceipts: true,
    canUndo: true,
    canLeaveOut: false,
    answersQueries: false,
    runsBeforeAnswering: false,
  },
  settings,
  capabilities: {
    schema: capability,
    problems: ({ args }) => (args.amount === "integer" ? [] : [{ path: ["args"], message: "Needs amount: integer." }]),
    describe: ({ counter }) => ({ counter }),
    behaviour: ({ counter }) => ({ counter }),
  },
  behaviour: ({ board }) => ({ board }),
  secrets: () => [],
  open: openCounters,
};
