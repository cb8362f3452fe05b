import fc from "fast-check";
import { expect, test } from "vitest";
import { policyOf } from "../../testing/policy";
import { refund } from "../../testing/world";
import { checkEnvelope } from "../envelope/revision";
import { parseJson } from "../json/parse";
import { NOTHING_SPENT } from "./budget";
import { classify } from "./classify";
import { OUTCOMES, riskRank, strictness } from "./outcome";

const groups = { finance: ["lead@example.com"] };
const compile = (settings) => policyOf({ groups, ...settings });

function under(policy, json) {
  const facts = { envelope: checkEnvelope(json).envelope, agent: "bot", tenant: null };
  return classify(facts, policy, { budgets: () => NOTHING_SPENT, personOnly: null, charged: [] }).classification;
}

const rule = (outcome, fields = {}) => ({
  name: outcome,
  target: "stripe",
  operation: "refund",
  outcome,
  reason: `Because ${outcome}.`,
  ...(outcome === "escalate" && { approvers: ["finance"] }),
  ...fields,
});

test.each(OUTCOMES.map((outcome, index) => [outcome, OUTCOMES.slice(0, index + 1)]))(
  "%s beats every looser outcome, and gives its reason",
  (outcome, all) => {
    expect(under(compile({ rules: all.map((one) => rule(one)) }), refund())).toMatchObject({
      outcome,
      reason: `Because ${outcome}.`,
    });
  },
);

test.each([
  ["allow", "require_approval"],
  ["require_approval", "require_approval"],
  ["escalate", "escalate"],
  ["needs_context", "needs_context"],
  ["deny", "needs_context"],
])("a rule to %s that cannot be evaluated gives %s", (outcome, expected) => {
  expect(under(compile({ rules: [rule(outcome, { when: "action.missing > 1" })] }), refund()).outcome).toBe(expected);
});

test("globs select on target and operation, whatever their case", () => {
  const policy = compile({
    default: "deny",
    rules: [rule("allow", { target: "Str?pe", operation: ["get.*", "list"] })],
  });
  const outcomeOf = (name, operation) => under(policy, refund({ target_system: { name, operation } })).outcome;
  expect([outcomeOf("STRIPE", "get.charge"), outcomeOf("stripe", "list")]).toEqual(["allow", "allow"]);
  expect([outcomeOf("stripe", "getXcharge"), outcomeOf("stripe", "list_all"), outcomeOf("stripes", "list")]).toEqual([
    "deny",
    "deny",
    "deny",
  ]);
});

test.each([
  [{ risk_class: "blocked" }, "deny"],
  [{ policy_decision: { status: "deny" } }, "deny"],
  [{ policy_decision: { status: "escalate" } }, "escalate"],
  [{ policy_decision: { status: "require_approval" } }, "require_approval"],
  [{ policy_decision: { status: "denny" } }, "require_approval"],
  [{ risk_class: "sensitive" }, "require_approval"],
  [{ approval: { owner_role: "Finance" } }, "require_approval"],
  [{ approval: { owner_role: "somebody" }, risk_class: "custom" }, "allow"],
])("against an allow rule, the claim %j gives %s", (claims, outcome) => {
  expect(under(compile({ rules: [rule("allow")] }), refund(claims)).outcome).toBe(outcome);
});

test("a group that the agent names is asked as well as a rule's approvers, never instead", () => {
  const policy = compile({ rules: [rule("require_approval", { approvers: ["role:admin"] })] });
  expect(under(policy, refund({ approval: { owner_role: "finance" } })).quorums.map((one) => one.approvers)).toEqual([
    ["role:admin"],
    ["finance"],
  ]);
});

test("an amount sent as text passes neither a limit nor a person", () => {
  const when = "action.amount_cents > 0";
  const quoted = refund({}, { amount_cents: "5000" });
  const limited = rule("allow", { name: "limited", when, limit: { count: 1, per: "1d" } });
  expect(under(compile({ rules: [rule("allow"), limited] }), quoted).outcome).toBe("require_approval");
  const { quorums } = under(
    compile({ rules: [rule("require_approval", { when, approvers: ["agent:checker"] })] }),
    quoted,
  );
  expect(quorums.map(({ approvers }) => approvers)).toEqual([["agent:checker"], ["role:editor"]]);
});

test("a deny rule holds however its targets are listed, and however the agent spells the target and the id", () => {
  const policy = compile({
    rules: [rule("allow"), rule("deny", { target: "gmail, stripe", when: "record.id == 42" })],
  });
  for (const id of ["42", "42.0", "4.2e1", '"42"']) {
    const text = `{"target_system": {"name": "ｓtripe", "operation": "refund"}, "action": {}, "affected_record": {"id": ${id}}}`;
    expect(under(policy, parseJson(text)).outcome, id).toBe("deny");
  }
});

const PLAIN = [undefined, "action.amount_cents > 500", "action.amount_cents <= 500", "action.missing == 1"];
const ON_CLAIMS = [
  'claimed.risk_class != "low"',
  'claimed.risk_class == "review"',
  'claimed.approval.status != "approved" && action.amount_cents > 500',
  'claimed.policy_decision.status == "" && action.missing',
  'claimed.actor.id != "trusted"',
];

const anySettings = fc.record({
  default: fc.constantFrom("require_approval", "deny"),
  rules: fc
    .array(
      fc.record({
        outcome: fc.constantFrom("allow", "allow", "require_approval", ...OUTCOMES),
        when: fc.constantFrom(...PLAIN, ...ON_CLAIMS),
        target: fc.constantFrom("stripe", "s*", "other"),
        risk: fc.constantFrom(undefined, "low", "sensitive", "custom"),
        approvers: fc.constantFrom(["finance"], ["agent:checker"], ["role:admin"]),
        expires_in: fc.constantFrom(undefined, "1h", "30d"),
      }),
      { maxLength: 5 },
    )
    .map((rules) =>
      rules.map(({ outcome, when, approvers, ...fields }, index) =>
        rule(outcome, {
          ...fields,
          name: `rule-${index}`,
          reason: `Reason ${index}.`,
          when: outcome === "allow" && ON_CLAIMS.includes(when) ? undefined : when,
          approvers: ["require_approval", "escalate"].includes(outcome) ? approvers : undefined,
        }),
      ),
    ),
});

const anyClaims = fc.record(
  {
    risk_class: fc.constantFrom("low", "review", "sensitive", "blocked", "custom"),
    policy_decision: fc.record({ status: fc.constantFrom(...OUTCOMES) }),
    approval: fc.record({
      status: fc.constantFrom("approved", "pending"),
      owner_role: fc.constantFrom("finance", "anyone"),
    }),
    actor: fc.constantFrom("trusted", "other"),
  },
  { requiredKeys: [] },
);
const anyAction = fc.record({ amount_cents: fc.constantFrom(5, 5_000, "5") });

test("reordering rules never changes a classification", () => {
  const reordered = anySettings.chain((settings) =>
    fc.tuple(fc.constant(settings), fc.shuffledSubarray(settings.rules, { minLength: settings.rules.length })),
  );
  fc.assert(
    fc.property(reordered, anyClaims, anyAction, ([settings, rules], claims, action) => {
      const json = JSON.parse(JSON.stringify(refund(claims, action)));
      expect(under(compile({ ...settings, rules }), json)).toEqual(under(compile(settings), json));
    }),
    { seed: 3, numRuns: 400 },
  );
});

test("no claim in an envelope loosens its outcome, its approvers, its expiry or a rule's risk", () => {
  const outcomes = new Set();
  fc.assert(
    fc.property(anySettings, anyClaims, anyAction, (settings, claims, action) => {
      const policy = compile(settings);
      const [bare, claiming] = [
        under(policy, refund({}, action)),
        under(policy, JSON.parse(JSON.stringify(refund(claims, action)))),
      ];
      outcomes.add(bare.outcome);
      expect(strictness(claiming.outcome)).toBeGreaterThanOrEqual(strictness(bare.outcome));
      expect(claiming.expiresIn).toBeLessThanOrEqual(bare.expiresIn);
      if (bare.rules.some(({ outcome }) => outcome === "require_approval" || outcome === "escalate")) {
        expect(riskRank(claiming.risk)).toBeGreaterThanOrEqual(riskRank(bare.risk));
      }
      if (claiming.quorums.length === 0) return;
      const takesPerson = ({ quorums }) => quorums.some(({ approvers }) => !approvers.includes("agent:checker"));
      expect(claiming.quorums).toEqual(expect.arrayContaining(bare.quorums.filter((quorum) => quorum.rule)));
      expect(takesPerson(claiming) || !takesPerson(bare)).toBe(true);
    }),
    { seed: 4, numRuns: 1_500 },
  );
  expect([...outcomes].sort()).toEqual([...OUTCOMES].sort());
});
