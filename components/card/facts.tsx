import type { ReactNode } from "react";
import { describeApprovers } from "@/lib/core/policy/quorum";
import { PLAN_TARGET } from "@/lib/core/targets/staging";
import { sentenceCase } from "@/lib/core/text";
import type { Card, Presence } from "@/lib/core/view/card";
import { PageLink } from "../ui/page-link";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { RiskBadge } from "./badges";

function Fact({ name, children }: { name: string; children: ReactNode }) {
  return (
    <div className="grid grid-cols-[4.5rem_minmax(0,1fr)] content-start items-baseline gap-x-3">
      <dt className="text-muted">{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

/** A line of what the agent claimed, set apart from what the server knows. */
function Claim({ parts }: { parts: (string | number | false | undefined)[] }) {
  const text = parts.filter((part) => part !== undefined && part !== false).join(" · ");
  if (!text) return null;
  return (
    <p className="text-muted text-xs">
      Agent says: <Text limit={500}>{text}</Text>
    </p>
  );
}

function Whereabouts({ isWaiting, callsBack, seenAt }: Presence) {
  if (isWaiting) return <span className="text-good"> · waiting now</span>;
  return (
    <span className="text-muted">
      {" "}
      ·{" "}
      {callsBack ? (
        "will be called back"
      ) : (
        <>
          last seen <Time at={seenAt} as="ago" />
        </>
      )}
    </span>
  );
}

function rollbackOf({ proposal: { reversible, changes_source: source, target }, undoneBy, cannotUndo }: Card): string {
  if (undoneBy)
    return undoneBy.status === "executed"
      ? `${undoneBy.isPartial ? "Partly undone" : "Undone"} by #${undoneBy.id}`
      : `Undo proposed in #${undoneBy.id}`;
  if (cannotUndo) return "Can no longer be undone";
  if (target === PLAN_TARGET) return "A plan changes nothing";
  if (reversible === null) return "Not stated";
  return reversible ? `Can be undone${source === "agent" ? ", the agent says" : ""}` : "Cannot be undone";
}

export function Facts({ card, presence }: { card: Card; presence: Presence | undefined }) {
  const { proposal, stated, traits } = card;
  const { policy_decision: policy, tenant, principal } = proposal;
  const { affected_record: record, approval, log_destination: log, actor } = stated;
  const isOpen = ["pending", "needs_revision", "approved"].includes(proposal.status);
  const recordName = record?.id && record.name ? ` (${record.name})` : "";
  const target = [
    proposal.target + (proposal.record ? ` › ${proposal.record}${recordName}` : ""),
    tenant && `tenant ${tenant}`,
  ];

  return (
    <dl className="grid grid-cols-1 gap-x-8 gap-y-1.5 xl:grid-cols-2">
      <Fact name="Action">
        <span className="font-mono text-xs">
          <Text>{proposal.operation}</Text>
        </span>
      </Fact>
      <Fact name="Target">
        <Text limit={500}>{target.filter(Boolean).join(", ")}</Text>{" "}
        {record?.id && (
          <PageLink
            to="record"
            query={{ type: record.type, id: record.id, tenant }}
            className="whitespace-nowrap text-link text-xs underline"
          >
            Activity
          </PageLink>
        )}
      </Fact>
      <Fact name="Risk">
        <RiskBadge risk={proposal.risk} /> <Text limit={1_000}>{policy.reason}</Text>
        {policy.rules.length > 0 && <p className="text-muted text-xs">Rules: {policy.rules.join(", ")}</p>}
        <Claim
          parts={[
            stated.risk_class && `risk ${stated.risk_class}`,
            stated.confidence !== undefined && `confidence ${stated.confidence}%`,
            stated.priority && `priority ${stated.priority}`,
            stated.policy_decision?.reason,
          ]}
        />
      </Fact>
      <Fact name="Reviewer">
        {policy.quorums.length === 0 && "None: policy decided"}
        {policy.quorums.map(({ rule, approvers, given, required, independent, escalated }) => (
          <p key={`${rule} ${approvers}`} className="wrap-anywhere">
            {describeApprovers(approvers).replace(/^(any|the) /, sentenceCase)} · {given} of {required}
            <span className="text-muted">{`${independent ? " · independent" : ""}${escalated ? " · escalated" : ""}`}</span>
          </p>
        ))}
        <Claim
          parts={[
            approval?.owner_role && `for ${approval.owner_role}`,
            approval?.owner && `for ${approval.owner}`,
            approval?.notes,
          ]}
        />
      </Fact>
      <Fact name="Expiry">
        {proposal.expires_at ? <Time at={proposal.expires_at} as="minute" /> : "An approved plan does not expire"}
        {isOpen && proposal.expires_at && (
          <>
            , <Time at={proposal.expires_at} as="left" />
          </>
        )}
      </Fact>
      <Fact name="Rollback">
        <span className={proposal.reversible === false ? "font-medium text-bad" : undefined}>{rollbackOf(card)}</span>
        <Claim parts={[stated.rollback?.mitigation]} />
      </Fact>
      <Fact name="Agent">
        <PageLink
          to="insights"
          query={{ agent: proposal.agent }}
          className="wrap-anywhere underline decoration-line-strong"
        >
          {proposal.agent}
        </PageLink>
        {principal && <Text>{`, acting for ${principal}`}</Text>}
        {isOpen && presence && <Whereabouts {...presence} />}
        <Claim
          parts={[
            actor?.id !== proposal.agent && actor?.id && `it is ${actor.id}`,
            actor?.skill && `skill ${actor.skill}`,
          ]}
        />
      </Fact>
      <Fact name="Log">
        Audit log{traits.keepsReceipts && ", and a receipt in the target"}
        <Claim parts={[log?.type, log?.record && `record ${log.record}`]} />
      </Fact>
    </dl>
  );
}
