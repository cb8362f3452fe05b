import type { TargetKind } from "../kind";
import type { SqlCapability, SqlSettings } from "./settings";
import { capabilityProblems, sqlCapability, sqlSettings } from "./settings";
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
    describe: ({ operation, max_rows }) => ({ operation, max_rows }),
    behaviour: ({ table, operation, where, set, show, max_rows, audit_table, context, tenant_column, returns }) => ({
      ...{ table, operation, where, set, max_rows, audit_table, context },
      show: show.toSorted(),
      tenant_column: tenant_column ?? null,
      returns: returns ?? null,
    }),
  },
  behaviour: ({ secret }) => ({ secret }),
  secrets: ({ secret }) => [secret],
  open: (context) => new SqlTarget(context),
};
