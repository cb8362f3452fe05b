import { clsx } from "clsx";
import type { MouseEvent, ReactNode } from "react";
import { plural } from "@/lib/core/text";
import { HOUR } from "@/lib/core/time";
import type { ProposalSummary } from "@/lib/core/view/summary";
import { RiskBadge, StatusBadge } from "../card/badges";
import { Marked } from "../ui/text";
import { Time, useNow } from "../ui/time";

interface Props {
  proposal: ProposalSummary;
  isSelected: boolean;
  href: string;
  onOpen(): void;
  tick: ReactNode;
}

function line(...parts: (string | false | null)[]): string {
  return parts.filter(Boolean).join(" · ");
}

export function ProposalRow({ proposal, isSelected, href, onOpen, tick }: Props) {
  const { status, approvals, evidence_count: evidence, recheck_count: rechecks } = proposal;
  const isUrgent = Date.parse(proposal.expires_at ?? "") - (useNow() ?? 0) < HOUR;

  function open(event: MouseEvent) {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    onOpen();
  }

  const what = line(
    proposal.target,
    proposal.record ?? proposal.operation,
    proposal.reversible === false && "cannot be undone",
    status === "pending" && approvals.required > 1 && `${approvals.given.length} of ${approvals.required} approvals`,
    proposal.revision > 1 && `revision ${proposal.revision}`,
  );
  const who = line(
    `#${proposal.id}`,
    proposal.agent,
    evidence ? `${evidence} evidence` : "no evidence",
    rechecks > 0 && plural(rechecks, "re-check"),
  );

  return (
    <>
      {tick && <span className="absolute top-3 left-3.5">{tick}</span>}
      <a
        href={href}
        onClick={open}
        aria-current={isSelected}
        className={clsx(
          "grid grid-cols-1 gap-0.5 border-l-2 py-2.5 pr-3.5 -outline-offset-2",
          tick ? "pl-9" : "pl-3",
          isSelected ? "border-accent bg-selected" : "border-transparent hover:bg-sunken",
        )}
      >
        <span className="flex items-start justify-between gap-3">
          <span className="wrap-anywhere line-clamp-2 font-semibold">
            <Marked>{proposal.title}</Marked>
          </span>
          <span className="flex max-w-1/2 shrink-0">
            {status === "pending" ? <RiskBadge risk={proposal.risk} /> : <StatusBadge status={status} />}
          </span>
        </span>
        <span className="truncate text-muted text-xs">
          <Marked>{what}</Marked>
        </span>
        <span className="flex justify-between gap-3 text-muted text-xs">
          <span className="truncate">{who}</span>
          {["pending", "needs_revision", "approved"].includes(status) && proposal.expires_at ? (
            <span className={clsx(isUrgent && "font-medium text-bad")}>
              <Time at={proposal.expires_at} as="left" />
            </span>
          ) : (
            <Time at={proposal.updated_at} as="ago" />
          )}
        </span>
      </a>
    </>
  );
}
