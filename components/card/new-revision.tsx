import { useMemo } from "react";
import type { Card } from "@/lib/core/view/card";
import { compareChanges } from "@/lib/core/view/compare-changes";
import { Button } from "../ui/button";
import { Notice } from "../ui/notice";
import { RevisionDiff } from "./revision-diff";

/** Announces a revision that came while an older one was on screen. */
export function NewRevision({ card, newer, onShow }: { card: Card; newer: Card; onShow(hash: string): void }) {
  const [old, now] = [card.proposal, newer.proposal];
  // What an agent states is in its envelope, and is compared there.
  const changes = useMemo(
    () => (now.changes_source === "target" ? compareChanges(old.changes, now.changes) : null),
    [old, now],
  );
  const show = (
    <Button size="small" onClick={() => onShow(now.hash)}>
      Show revision {now.revision}
    </Button>
  );
  return (
    <>
      <Notice tone="warn" role="alert" action={show}>
        This proposal has been revised. You are looking at revision {old.revision}, which can no longer be decided.
      </Notice>
      <RevisionDiff
        title={`What revision ${now.revision} changes`}
        before={old.envelope}
        after={now.envelope}
        changes={changes}
      />
    </>
  );
}
