import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { Card } from "@/lib/core/view/card";
import { cardQuery, cardStatusQuery } from "../data/queries";
import { useWorkspace } from "../shell/workspace-context";

/** Keeps a card up to date, but holds back a new revision until the reviewer asks for it. */
export function useCard(id: number) {
  const { slug } = useWorkspace();
  const { data: latest, dataUpdatedAt, error, refetch } = useQuery(cardQuery(slug, id));
  const status = useQuery(cardStatusQuery(slug, id));
  const [shown, setShown] = useState<Card | undefined>(latest);
  const [ownHash, setOwnHash] = useState<string | null>(null);

  const behindSince =
    latest && status.data && status.data.version !== latest.version && status.dataUpdatedAt > dataUpdatedAt
      ? status.dataUpdatedAt
      : 0;
  useEffect(() => {
    if (behindSince) void refetch();
  }, [behindSince, refetch]);

  const hash = latest?.proposal.hash;
  if (latest && latest !== shown && (!shown || hash === shown.proposal.hash || hash === ownHash)) setShown(latest);

  return {
    card: shown,
    /** The same as `card`, unless there is a newer revision. */
    latest: shown && latest && hash !== shown.proposal.hash ? latest : shown,
    presence: status.data?.presence,
    error,
    refetch,

    /** Shows the revision with this hash, now or when it arrives. */
    accept: setOwnHash,
  };
}
