const DECISION_EVENTS = {
  approve: "proposal.approved",
  reject: "proposal.rejected",
  revoke: "proposal.approval_revoked",
};
/** These say that nothing ran. */
const NOT_RUN = [
  "pending",
  "needs_revision",
  "approved",
  "stale",
  "expired",
  "failed",
  "rejected",
  "denied",
  "withdrawn",
];

function groupedBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

/** Compares what the workers saw and did with the exported log. Answers with every broken promise. */
export function check({ proposals, approvals, decisions, results, effects, faults }, events) {
  const problems = faults.map((fault) => `fault: ${fault}`);
  const logOf = groupedBy(
    events.filter((event) => event.proposal),
    (event) => event.proposal,
  );
  const has = (id, test) => logOf.get(id)?.some(test);
  const created = events.filter(({ type }) => type === "proposal.created");
  const idsOf = groupedBy(created, (event) => event.content.envelope.action.job);
  const effectsOf = groupedBy(effects, ({ job }) => job);
  const approvalsOf = groupedBy(approvals, ({ job }) => job);

  for (const { id, job } of proposals) {
    if (idsOf.get(job)?.[0].proposal !== id) problems.push(`lost: proposal ${id}`);
  }
  for (const { id, hash, verdict } of decisions) {
    if (!has(id, ({ type, data }) => type === DECISION_EVENTS[verdict] && data.hash === hash))
      problems.push(`lost: ${verdict} of ${id}`);
  }
  for (const { id } of results) {
    if (!has(id, ({ data }) => data.outcome === "succeeded")) problems.push(`lost: the result of ${id}`);
  }
  for (const job of effectsOf.keys()) {
    if (!idsOf.has(job)) problems.push(`unapproved: ${job} ran with no proposal`);
  }

  for (const [job, [{ proposal: id }, ...others]] of idsOf) {
    const [log, ran] = [logOf.get(id), effectsOf.get(job) ?? []];
    const { status } = log.at(-1).data;
    if (others.length > 0) problems.push(`twice: ${id} was created again`);
    if (ran.length > 1) problems.push(`twice: ${id} ran ${ran.length} times`);
    if (status === "executed" && ran.length === 0) problems.push(`untrue: ${id} is executed, but did not run`);
    if (NOT_RUN.includes(status) && ran.length > 0) problems.push(`untrue: ${id} is ${status}, but ran`);

    const claims = log.filter(({ type }) => type === "proposal.claimed");
    for (const { version } of ran) {
      const isCleared = claims.some(({ data }) =>
        approvalsOf.get(job)?.some((approval) => approval.hash === data.hash && approval.version === version),
      );
      if (!isCleared) problems.push(`unapproved: version ${version} of ${id} ran`);
    }
    for (const claim of claims) {
      const before = log.filter(({ seq }) => seq < claim.seq);
      if (before.at(-1).data.status !== "approved")
        problems.push(`unapproved: ${id} was claimed while ${before.at(-1).data.status}`);
      if (claim.at >= before.findLast(({ data }) => data.expires_at).data.expires_at)
        problems.push(`late: ${id} was claimed after it expired`);
    }
  }
  return problems;
}
