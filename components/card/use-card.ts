import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { Card } from "@/lib/core/view/card";
import { cardQuery, cardVersionQuery } from "../data/queries";
import { useWorkspace } from "../shell/workspace-context";

const WHILE_RUNNING = 500;

/** Keeps a card up to date, but holds back a new revision until the reviewer asks for it. */
export function useCard(id: number) {
  const { slug } = useWorkspace();
  const { data: latest, dataUpdatedAt, error, refetch } = useQuery(cardQuery(slug, id));
  const isRunning =
    Boolean(latest?.proposal.runs_at) ||
    (latest?.proposal.executor === "server" && latest.proposal.status === "executing");
  const version = useQuery({ ...cardVersionQuery(slug, id), ...(isRunning && { refetchInterval: WHILE_RUNNING }) });
  const [shown, setShown] = useState<Card | undefined>(latest);
  const [ownHash, setOwnHash] = useState<string | null>(null);

  const behindSince =
    latest && version.data !== latest.version && version.dataUpdatedAt > dataUpdatedAt ? version.dataUpdatedAt : 0;
  useEffect(() => {
    if (behindSince) void refetch({ cancelRefetch: false });
  }, [behindSince, refetch]);

  const hash = latest?.proposal.hash;
  if (latest && latest !== shown && (!shown || hash === shown.proposal.hash || hash === ownHash)) setShown(latest);

  return {
    card: shown,
    error,
    refetch,
    newer: shown && latest && hash !== shown.proposal.hash ? latest : null,
    /** Shows the revision with this hash, now or when it arrives. */
    accept: setOwnHash,
  };
}
