import { type ReactNode, useMemo } from "react";
import type { Change, FileChange, JsonChange, RowChange } from "@/lib/core/envelope/changes";
import { useMore } from "../ui/use-more";
import { JsonDiff } from "./json-diff";
import { RowDiff } from "./row-diff";
import { TextDiff } from "./text-diff";

type Group = FileChange | JsonChange | { kind: "table"; table: string; rows: RowChange[] };

/** A table's rows go together, where the first of them stands. */
function groupsOf(changes: Change[]): Group[] {
  const tables = new Map<string, RowChange[]>();
  return changes.flatMap((change): Group[] => {
    if (change.kind !== "row") return [change];
    const rows = tables.get(change.table) ?? [];
    tables.set(change.table, rows);
    return rows.push(change) === 1 ? [{ kind: "table", table: change.table, rows }] : [];
  });
}

interface Origin {
  source: ReactNode;
  tenant: string | null;
  /** The server read these, so each column is one that an Admin chose to show. */
  isRead: boolean;
}

function GroupDiff({ group, source, tenant, isRead }: Origin & { group: Group }) {
  switch (group.kind) {
    case "table":
      return <RowDiff table={group.table} rows={group.rows} source={source} tenant={tenant} isRead={isRead} />;
    case "file":
      return <TextDiff title={group.path} before={group.before} after={group.after} source={source} />;
    case "json":
      return (
        <JsonDiff
          title={group.label}
          before={group.before ?? undefined}
          after={group.after ?? undefined}
          source={source}
        />
      );
  }
}

export function Changes({ changes, ...origin }: Origin & { changes: Change[] }) {
  const groups = useMemo(() => groupsOf(changes), [changes]);
  const [shown, more] = useMore(groups, 10, "tables, files and values");
  return (
    <>
      {shown.map((group, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a revision's changes never move, and paths may repeat
        <GroupDiff key={index} group={group} {...origin} />
      ))}
      {more}
    </>
  );
}
