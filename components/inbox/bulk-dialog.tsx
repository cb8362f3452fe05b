import { useIsMutating, useQuery, useQueryClient } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { plural } from "@/lib/core/text";
import type { BulkItem, BulkLine, BulkMove } from "@/lib/core/view/bulk";
import type { ProposalActions } from "../card/actions";
import { CHOOSING_ROWS, useFailedChoices } from "../card/use-row-choices";
import { bulkQuery } from "../data/queries";
import { useSeen } from "../shell/use-seen";
import { useWorkspace } from "../shell/workspace-context";
import { Dialog } from "../ui/dialog";
import { DraftForm } from "../ui/draft-form";
import { Textarea } from "../ui/field";
import { ErrorNotice, Notice } from "../ui/notice";
import { Loading } from "../ui/page";
import { Lines, PanelStack } from "./bulk-lines";
import { BULK } from "./bulk-moves";
import { BulkResults, type Sent } from "./bulk-results";
import { BulkTable, tablesOf } from "./bulk-table";
import { groupsOf } from "./groups";

interface Props {
  move: BulkMove;
  items: BulkItem[];
  bulk: ProposalActions["bulk"];
  onSent(): void;
  onClose(): void;
}

/** Shows what a move would do to each proposal as it stands now, and afterwards what it did. */
export function BulkDialog({ move, items, bulk, onSent, onClose }: Props) {
  const { slug } = useWorkspace();
  const client = useQueryClient();
  const [sent, setSent] = useState<Sent | null>(null);
  const [isSending, setSending] = useState(false);
  // A row that was unticked a moment ago must have reached the server first.
  const isChoosingRows = useIsMutating({ mutationKey: CHOOSING_ROWS }) > 0;
  const { failedIds } = useFailedChoices();
  const { data: lines, error } = useQuery({
    ...bulkQuery(slug, move, items),
    enabled: !isChoosingRows && !isSending && !sent,
  });

  const { included, leftOut, groups } = useMemo(() => {
    const whyLeftOut = ({ id, leftOutBecause }: BulkLine) =>
      move === "approve" && failedIds.includes(id)
        ? "A choice of its rows could not be saved. Open its card."
        : leftOutBecause;
    const wanted = lines?.filter((line) => !whyLeftOut(line)) ?? [];
    return {
      included: wanted,
      leftOut: lines?.filter(whyLeftOut).map((line) => ({ ...line, note: whyLeftOut(line) })) ?? [],
      groups: tablesOf(groupsOf(wanted, ({ group }) => group)),
    };
  }, [lines, move, failedIds]);
  const { isSeen } = useSeen(JSON.stringify(included.map(({ id, shown }) => [id, shown?.leaveOut])));

  if (sent) return <BulkResults move={move} sent={sent} onClose={onClose} />;

  async function send({ reason }: Record<string, unknown>) {
    const shown = new Map(included.map((line) => [line.id, line.shown]));
    const chosen = items.flatMap((item) =>
      shown.has(item.id) ? { ...item, leave_out: shown.get(item.id)?.leaveOut } : [],
    );
    setSending(true);
    const result = await bulk({ move, items: chosen, reason }).finally(() => setSending(false));
    if (!result.ok) return result;
    setSent({ included, leftOut, results: result.value });
    onSent();
    void client.invalidateQueries({ queryKey: [slug], predicate: ({ queryKey }) => queryKey[1] !== "bulk" });
    return result;
  }

  const { label, tone } = BULK[move];
  const count = lines ? included.length : items.length;
  const running = included.filter(({ runsOnServer }) => runsOnServer).length;
  return (
    <Dialog wide title={`${label} ${plural(count, "proposal")}?`} onClose={onClose}>
      <DraftForm
        draft={`bulk ${move}`}
        action={send}
        submit={`${label} ${count.toLocaleString("en")}`}
        tone={tone}
        isBlocked={included.length === 0 || !isSeen}
        onCancel={onClose}
      >
        <ErrorNotice error={error} />
        {!lines && !error && <Loading label="Loading the proposals" />}
        {(groups.length > 1 || leftOut.length > 0) && (
          <p className="-mt-3 text-muted">
            {groups.length > 1 && `They are in ${groups.length} groups. `}
            {leftOut.length > 0 &&
              `${leftOut.length.toLocaleString("en")} that you ticked ${leftOut.length === 1 ? "is" : "are"} left out.`}
          </p>
        )}
        <PanelStack>
          {groups.map((group) =>
            move === "approve" ? (
              <BulkTable key={group.name} {...group} />
            ) : (
              <Lines key={group.name} title={group.name} lines={group.items} />
            ),
          )}
          <Lines title="Left out" lines={leftOut} />
        </PanelStack>
        {move === "approve" && running > 0 && (
          <Notice tone="warn">The server runs {running.toLocaleString("en")} of these once they are approved.</Notice>
        )}
        {move !== "renew" && (
          <Textarea
            name="reason"
            label={move === "reject" ? "Reason" : "Note (optional)"}
            required={move === "reject"}
            rows={1}
            data-autofocus
            hint="Each agent receives this."
          />
        )}
      </DraftForm>
    </Dialog>
  );
}
