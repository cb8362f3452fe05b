import { lazy, type ReactNode, Suspense, useState } from "react";
import { indentedJson, sameJson } from "@/lib/core/json/stringify";
import type { ReadEvidence } from "@/lib/core/targets/staging";
import type { Card, Presence } from "@/lib/core/view/card";
import type { ProposalView } from "@/lib/core/view/detail";
import { DriftView } from "../diff/drift-view";
import { useCommands } from "../shell/commands";
import { TextButton } from "../ui/button";
import { CopyButton } from "../ui/copy-box";
import { Loading } from "../ui/page";
import { Panel } from "../ui/panel";
import { Marked, Text } from "../ui/text";
import { Time } from "../ui/time";
import type { ProposalActions } from "./actions";
import { RunBadge } from "./badges";
import { Evidence, isWarning, ReadEvidencePanel } from "./evidence";
import { Facts } from "./facts";
import { Notices } from "./notices";
import { Payload } from "./payload";
import { Rechecks } from "./rechecks";
import { RevisionDiff } from "./revision-diff";
import { Timeline } from "./timeline";
import { UnsentReason } from "./unsent-reason";

const Why = lazy(() => import("./why"));

/** What can take the card's place. */
const SIDES = ["Why?", "Raw envelope"] as const;
type Side = (typeof SIDES)[number];

interface Props {
  card: Card;
  presence: Presence | undefined;
  announcement: ReactNode;
  actions: ProposalActions;
  onChanged(): void;
  /** Goes under the change. */
  children: ReactNode;
}

const evidencePanels = (evidence: ReadEvidence[]) =>
  evidence.map((one) => <ReadEvidencePanel key={one.name} {...one} />);

export function CardBody({ card, presence, announcement, actions, onChanged, children }: Props) {
  const { proposal, stated, earlier } = card;
  const [side, setSide] = useState<Side | null>(null);
  const turnTo = (wanted: Side) => setSide(side === wanted ? null : wanted);
  const labelFor = (one: Side) => (side === one ? "Back to the card" : one);
  useCommands(
    SIDES.map((one) => ({ label: labelFor(one), key: one === "Why?" ? "w" : undefined, run: () => turnTo(one) })),
  );
  const goal = stated.goal?.name ?? stated.goal?.id;
  const summary = stated.summary?.trim();

  return (
    <article aria-label={`Proposal ${proposal.id}`} className="grid grid-cols-1 gap-3.5">
      <header className="grid grid-cols-1 gap-1">
        <div className="flex flex-wrap items-baseline justify-between gap-x-4 gap-y-1 text-muted text-xs">
          <p className="min-w-0 flex-1 basis-52">
            #{proposal.id}
            {proposal.revision > 1 && `, revision ${proposal.revision}`} · {proposal.agent} ·{" "}
            <Time at={proposal.created_at} as="ago" />
            {goal && (
              <>
                {" "}
                · goal: <Text limit={200}>{goal}</Text>
              </>
            )}
          </p>
          <span className="flex shrink-0 gap-3">
            {SIDES.map((one) => (
              <TextButton key={one} onClick={() => turnTo(one)}>
                {labelFor(one)}
              </TextButton>
            ))}
          </span>
        </div>
        <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1">
          <h2 className="wrap-anywhere min-w-0 font-bold text-xl tracking-tight [&>bdi]:block">
            <Marked>{proposal.title}</Marked>
          </h2>
          <RunBadge proposal={proposal} />
        </div>
        {summary && !proposal.title.startsWith(summary) && (
          <p className="text-muted">
            <Text limit={1_000}>{summary}</Text>
          </p>
        )}
        {stated.reason && (
          <p className="text-muted">
            The agent says: “<Text limit={2_000}>{stated.reason}</Text>”
          </p>
        )}
      </header>
      {announcement}

      {side === "Why?" ? (
        <Suspense fallback={<Loading label="Loading the explanation" />}>
          <Why card={card} />
        </Suspense>
      ) : side ? (
        <RawEnvelope proposal={proposal} />
      ) : (
        <>
          <Facts card={card} presence={presence} />
          <Notices card={card} />
          <UnsentReason card={card} move="reject" />
          <UnsentReason card={card} move="request_changes" />
          {earlier && (earlier.changes || !sameJson(earlier.envelope, proposal.envelope)) && (
            <RevisionDiff
              changes={earlier.changes}
              title={`Changed since revision ${earlier.revision}${earlier.seen ? ", which you last saw" : ""}`}
              before={earlier.envelope}
              after={proposal.envelope}
            />
          )}
          {proposal.drift.length > 0 && <DriftView rows={proposal.drift} />}
          {evidencePanels(proposal.evidence.filter(isWarning))}
          <Payload card={card} />
          {children}
          {evidencePanels(proposal.evidence.filter((one) => !isWarning(one)))}
          <div className="grid grid-cols-1 gap-3.5 xl:grid-cols-2">
            <Evidence items={stated.source_evidence ?? []} />
            <Rechecks card={card} recheck={actions.recheck} onChecked={onChanged} />
          </div>
          <Timeline card={card} comment={actions.comment} onCommented={onChanged} />
        </>
      )}
    </article>
  );
}

function RawEnvelope({ proposal }: { proposal: ProposalView }) {
  const text = indentedJson(proposal.envelope);
  return (
    <Panel
      title="Raw envelope"
      detail={<span className="font-mono text-2xs">{proposal.hash}</span>}
      aside={<CopyButton text={text} />}
    >
      <pre className="p-3 font-mono text-xs/5">
        <Text limit={40_000}>{text}</Text>
      </pre>
    </Panel>
  );
}
