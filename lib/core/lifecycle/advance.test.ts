import fc from "fast-check";
import { expect, test } from "vitest";
import { policyOf } from "../../testing/policy";
import { checkEnvelope, stageRevision } from "../envelope/revision";
import { NOTHING_SPENT } from "../policy/budget";
import { agentFingerprint } from "../targets/fingerprint";
import { DAY, HOUR, MINUTE } from "../time";
import { advance } from "./advance";
import { open } from "./submit";

const PEOPLE = ["a@example.com", "b@example.com", "c@example.com"];
const refunds = { target: "stripe", operation: "refund" };
const SMALL = { name: "small", ...refunds, when: "action.amount <= 10", outcome: "allow" };
const LARGE = { name: "large", ...refunds, when: "action.amount > 100", outcome: "require_approval", approvals: 2 };

/** Each document, beside the approvals that it asks for, worked out by hand. */
const SETTINGS = [
  { rules: [], needs: () => 1 },
  { rules: [SMALL, LARGE], needs: (amount) => (amount <= 10 ? 0 : amount > 100 ? 2 : 1) },
  { rules: [{ name: "stop", when: "action.amount > 10", outcome: "deny" }], needs: (amount) => (amount > 10 ? 99 : 1) },
].map(({ rules, needs }) => ({ policy: policyOf({ rules }), needs }));

const CLAIMS = [
  { fields: {}, atLeast: 0 },
  {
    fields: {
      approval: { status: "approved" },
      policy_decision: { status: "allow" },
      risk_class: "low",
      actor: PEOPLE[0],
    },
    atLeast: 0,
  },
  { fields: { risk_class: "sensitive" }, atLeast: 1 },
  { fields: { risk_class: "blocked" }, atLeast: 99 },
];

const weighted = (...choices) => fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));
const mostly = (usual, ...others) => weighted([5, fc.constant(usual)], [1, fc.constantFrom(...others)]);
const step = (type, fields = {}) => fc.record({ type: fc.constant(type), ...fields });
const anyPerson = weighted([5, fc.constantFrom(...PEOPLE)], [1, fc.constantFrom("bot", "runner")]);
const anyAgent = mostly("bot", "runner", ...PEOPLE);
const oldHash = mostly(false, true);
const claimId = mostly("first", "second");
const content = fc.record({ amount: fc.constantFrom(5, 50, 500), claims: weighted([4, fc.nat(1)], [1, fc.nat(3)]) });

const steps = fc.array(
  weighted(
    [12, step("decide", { who: anyPerson, oldHash, verdict: fc.constant("approve") })],
    [
      2,
      step("decide", {
        who: anyPerson,
        oldHash,
        verdict: fc.constantFrom("reject", "request_changes", "revoke", "revoke"),
      }),
    ],
    [8, step("claim", { who: anyAgent, oldHash, claimId, attests: mostly(true, false, null) })],
    [5, step("report", { who: anyAgent, claimId, outcome: fc.constantFrom("succeeded", "failed", "unknown") })],
    [3, step("resolve", { who: anyPerson, outcome: mostly("failed", "succeeded") })],
    [5, step("revise", { who: anyAgent, oldHash, content })],
    [3, step("jump", { by: fc.constantFrom(MINUTE, 6 * MINUTE, 6 * MINUTE, HOUR, 7 * DAY) })],
    [2, step("role", { who: fc.constantFrom(...PEOPLE), role: fc.constantFrom("viewer", "editor") })],
    [1, step("settings", { index: fc.nat(2) })],
    [1, step("withdraw", { who: fc.constantFrom("bot", "runner", "runner", "runner") })],
  ),
  { maxLength: 40, size: "max" },
);

/** Drives one proposal, and keeps its own account of what has been approved, claimed and reported. */
function run(first, settingsIndex, script, reached) {
  const members = new Map(PEOPLE.map((email, index) => [email, index < 2 ? "editor" : "viewer"]));
  const agent = (scopes) => ({ scopes, tenant: null, principal: null, generation: 0 });
  const agents = new Map([
    ["bot", agent(["propose", "review"])],
    ["runner", agent(["execute", "review"])],
  ]);
  let [now, settings, version] = [DAY, SETTINGS[settingsIndex], 0];
  const actorOf = (who) =>
    members.has(who)
      ? { type: "user", email: who, role: members.get(who), door: "api" }
      : { type: "agent", name: who, ...agents.get(who), door: "api" };

  const stage = ({ amount, claims }) => {
    const json = {
      target_system: { name: "stripe", operation: "refund" },
      action: { amount },
      state_rechecks: [{ condition: "still_due" }],
      ...CLAIMS[claims].fields,
    };
    return {
      ...stageRevision(checkEnvelope(json), agent([])),
      amount,
      atLeast: CLAIMS[claims].atLeast,
      at: now,
      approvers: new Set(),
      stopped: false,
    };
  };
  let revision = stage(first);
  let oldRevision = stage(first);
  const context = () => ({
    now,
    roster: { members, agents, tenures: new Map() },
    policy: { ...settings.policy, version },
    budgets: () => NOTHING_SPENT,
    targetFingerprint: agentFingerprint,
    stored: { envelope: revision.envelope, targetFingerprint: agentFingerprint("stripe") },
  });
  let { proposal } = open(1, actorOf("bot"), { staged: revision, key: null, fingerprint: "" }, undefined, context());
  let [mayHaveRun, hasRun, personStepped] = [false, false, false];

  for (const next of script) {
    if (next.type === "jump") now += next.by;
    if (next.type === "role") members.set(next.who, next.role);
    if (next.type === "settings") [settings, version] = [SETTINGS[next.index], version + 1];
    if (["jump", "role", "settings"].includes(next.type)) continue;

    const staged = next.content && stage(next.content);
    const rechecks = next.attests === null ? [] : [{ condition: "still_due", passed: next.attests }];
    const { hash } = next.oldHash ? oldRevision : revision;
    const command = {
      ...next,
      hash,
      rechecks,
      findings: [],
      leaseSeconds: 300,
      staged,
      changed: true,
      diffOutdated: false,
      reason: "why",
    };
    const before = structuredClone(proposal);
    const { draft, refusal } = advance(proposal, actorOf(next.who), command, context());
    expect(proposal, "the lifecycle changed its input").toEqual(before);
    proposal = draft.proposal;
    const happened = (type) => draft.events.some((event) => event.type === `proposal.${type}`);
    reached.add(proposal.status).add(refusal?.code);
    if (proposal.status !== before.status) expect(draft.events.at(-1).data.status).toBe(proposal.status);
    if (next.oldHash) expect(refusal, "promise 2: an old hash was accepted").not.toBeNull();

    if (!refusal && (next.type === "decide" || next.type === "resolve")) {
      expect(members.get(next.who), "promise 1: someone other than an Editor decided").toBe("editor");
      if (next.verdict === "approve") revision.approvers.add(next.who);
      else personStepped = true;
      if (next.verdict === "revoke") revision.approvers.delete(next.who);
      if (happened("rejected") || happened("changes_requested")) revision.stopped = true;
    }
    if (happened("revised")) {
      [oldRevision, revision] = [revision, staged];
      personStepped ||= members.has(next.who);
      expect(proposal.approvals, "promise 2: an approval outlived its revision").toEqual([]);
    }
    if (happened("claimed")) {
      const standing = [...revision.approvers].filter((email) => members.get(email) === "editor").length;
      expect(revision.stopped, "promise 1: it ran after being turned down").toBe(false);
      expect(standing, "promise 1: too few approvals").toBeGreaterThanOrEqual(
        Math.max(settings.needs(revision.amount), Number(personStepped)),
      );
      expect(standing, "promise 5: a claim did not tighten").toBeGreaterThanOrEqual(revision.atLeast);
      expect(mayHaveRun || hasRun, "promise 3: it may have run twice").toBe(false);
      expect(now - revision.at, "promise 4: it ran late").toBeLessThan(7 * DAY);
      expect(next.attests, "promise 4: a re-check had not passed").toBe(true);
      if (mayHaveRun === false && before.execution.attempts.length > 0) reached.add("second attempt");
      mayHaveRun = true;
    }
    if (happened("failed") || (happened("resolved") && next.outcome === "failed")) mayHaveRun = false;
    if (next.outcome === "succeeded" && ["executed", "resolved", "late_result"].some(happened)) hasRun = true;
    for (const type of ["late_result", "reopened"].filter(happened)) reached.add(type);
  }
}

test("random commands, clock jumps and changes of roles and rules never break promises 1 to 5", () => {
  const reached = new Set();
  fc.assert(
    fc.property(content, fc.nat(1), steps, (first, settings, script) => run(first, settings, script, reached)),
    { seed: 2027, numRuns: 2_500 },
  );
  const statuses =
    "pending needs_revision approved executing unknown stale expired failed executed rejected denied withdrawn".split(
      " ",
    );
  const cases = [
    "second attempt",
    "late_result",
    "reopened",
    "hash_mismatch",
    "forbidden",
    "already_executed",
    "already_claimed",
  ];
  expect([...reached]).toEqual(expect.arrayContaining([...statuses, ...cases]));
});
