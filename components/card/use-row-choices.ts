import { useMutation, useMutationState, useQueryClient } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { REVISABLE } from "@/lib/core/lifecycle/status";
import { DAY } from "@/lib/core/time";
import type { Card } from "@/lib/core/view/card";
import { choiceOf, positionsOf } from "@/lib/core/view/rows";
import { cardQuery } from "../data/queries";
import { callAction } from "../data/use-action";
import { useWarningOnLeave } from "../data/use-warning-on-leave";
import type { RowSelection } from "../diff/row-selection";
import { useWorkspace } from "../shell/workspace-context";
import type { ProposalActions } from "./actions";

/** Marks the choices that are on their way to the server. */
export const CHOOSING_ROWS = ["choosing rows"];

interface Choice {
  id: number;
  rows: string[];
  included: boolean;
}

function withChoice(unticked: string[], { rows, included }: Choice): string[] {
  const named = new Set(rows);
  return [...unticked.filter((name) => !named.has(name)), ...(included ? [] : rows)];
}

/** Choices that never reached the server. Each holds up its proposal's approval until the reviewer has been told. */
export function useFailedChoices() {
  const cache = useQueryClient().getMutationCache();
  const filters = { mutationKey: [...CHOOSING_ROWS, useWorkspace().slug], status: "error" as const };
  return {
    failedIds: useMutationState({ filters, select: ({ state }) => (state.variables as Choice).id }),
    forget(id: number) {
      for (const mutation of cache.findAll({ ...filters, mutationKey: [...filters.mutationKey, id] }))
        cache.remove(mutation);
    },
  };
}

/**
 * The rows that this reviewer has unticked: those that the server holds, and those on their way to it.
 * `card` is the revision on screen, and `latest` may be a newer one.
 */
export function useRowChoices(card: Card, latest: Card, choose: ProposalActions["chooseRows"]) {
  const { slug } = useWorkspace();
  const client = useQueryClient();
  const { id, changes, status } = card.proposal;
  const mutationKey = [...CHOOSING_ROWS, slug, id];

  const { failedIds, forget } = useFailedChoices();
  const { mutate } = useMutation({
    mutationKey,
    gcTime: DAY,
    // One at a time, so that the last click is the one that stands.
    scope: { id: mutationKey.join() },
    mutationFn: (choice: Choice) => callAction(choose, { ...choice }),
    async onSuccess(_saved, choice) {
      const { queryKey } = cardQuery(slug, id);
      await client.cancelQueries({ queryKey });
      client.setQueryData(
        queryKey,
        (old) => old && { ...old, rows: { ...old.rows, unticked: withChoice(old.rows.unticked, choice) } },
      );
    },
  });
  const underWay = useMutationState({
    filters: { mutationKey, status: "pending" },
    select: ({ state }) => state.variables as Choice,
  });
  const hasFailed = failedIds.includes(id);
  useWarningOnLeave(underWay.length > 0);

  const [stored, { moved }] = [latest.rows.unticked, card.rows];
  const { names, leaveOut } = useMemo(() => {
    const all = [...underWay.reduce(withChoice, stored), ...moved];
    const positions = positionsOf(all, changes);
    const shown = positions.flatMap((position) =>
      changes[position]?.kind === "row" ? choiceOf(changes[position]) : [],
    );
    return { names: new Set(shown), leaveOut: positions };
  }, [underWay, stored, moved, changes]);

  // Counts the changes that were made in another tab or on another device.
  const [known, setKnown] = useState({ rows: leaveOut.join(), surprises: 0 });
  if (known.rows !== leaveOut.join()) {
    setKnown({ rows: leaveOut.join(), surprises: known.surprises + (underWay.length > 0 ? 0 : 1) });
  }

  // Someone else's approval covers every row, so from then on none may look left out.
  const isUndecided = REVISABLE.includes(status) && status !== "approved";
  const hasChoices = useMemo(
    () => new Set(changes.map((one) => one.kind === "row" && choiceOf(one))).size > 1,
    [changes],
  );
  const isLocked = card.rows.lockedBecause !== null || card !== latest;
  const isOffered = card.traits.canLeaveOut && isUndecided && (names.size > 0 || (hasChoices && !isLocked));
  const selection: RowSelection = {
    unticked: names,
    isLocked,
    set: (rows, included) => mutate({ id, rows, included }),
  };
  return {
    selection: isOffered ? selection : null,
    leaveOut,
    surprises: known.surprises,
    hasFailed,
    forgetFailure: () => forget(id),
  };
}

export type RowChoices = ReturnType<typeof useRowChoices>;
