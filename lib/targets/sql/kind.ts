import type { JsonObject } from "../../core/json/value";
import type { TargetKind } from "../kind";
import type { SqlCapability, SqlSettings } from "./settings";
import { sqlCapability, sqlSettings, stepsOf } from "./settings";
import { capabilityProblems } from "./settings-problems";
import { SqlTarget } from "./sql-target";

export const sqlKind: TargetKind<SqlSettings, SqlCapability> = {
  traits: {
    reads: { from: "database", unchanged: "The rows are unchanged", again: "Restage", showsAction: false },
    verb: "run",
    keepsReceipts: true,
    canUndo: true,
    canLeaveOut: true,
    answersQueries: true,
    runsBeforeAnswering: false,
  },
  settings: sqlSettings,
  capabilities: {
    schema: sqlCapability,
    problems: capabilityProblems,
    describe(capability): JsonObject {
      const steps = stepsOf(capability).map(({ operation, max_rows }) => ({ operation, max_rows }));
      return capability.steps ? { steps } : { ...steps[0] };
    },
    behaviour(capability) {
      const { audit_table, context, returns = null } = capability;
      const steps = stepsOf(capability).map(({ name = null, rows = null, tenant_column = null, show, ...rest }) => ({
        ...(rest as JsonObject),
        ...{ name, rows, tenant_column, show: show.toSorted() },
      }));
      return { steps, audit_table, context, returns };
    },
  },
  behaviour: ({ secret }) => ({ secret }),
  secrets: ({ secret }) => [secret],
  open: (context) => new SqlTarget(context),
};
