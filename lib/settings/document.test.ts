import { expect, test } from "vitest";
import { HOUR, MINUTE, parseDuration } from "../core/time";
import { refusal } from "../testing/world";
import { addRule } from "./add-rule";
import { DEFAULT_SETTINGS, readSettings } from "./document";

const withRule = (...lines) =>
  [
    "rules:",
    "  - name: one",
    "    target: stripe",
    "    operation: refund",
    ...lines.map((line) => `    ${line}`),
    "",
  ].join("\n");

test.each([
  [withRule("outcome: alow"), 5, "Must be one of allow"],
  [withRule("outcome: allow", "wen: action.n < 5"), 6, 'Did you mean "when"?'],
  [withRule("outcome: allow", "when: action.n <"), 6, "Not a usable expression"],
  [withRule("outcome: allow", "when:"), 6, "CEL expression"],
  [withRule("outcome: allow", "when: !has(action.n)"), 6, "must be in quotes"],
  [withRule("outcome: allow", "when: ! has(action.n)"), 6, "must be in quotes"],
  [withRule("outcome: allow", "limit:"), 6, "Must be an object"],
  [withRule("outcome: allow", "limit: { sum: action.n, per: 1d }"), 6, "count, or sum and max"],
  [withRule("outcome: allow", "limit: { count: 1, per: 1 }"), 6, "length of time"],
  [withRule("outcome: allow", "limit: { count: , per: 1d }"), 6, "Must be a number"],
  [withRule("outcome: allow", 'when: claimed.risk_class == "low"'), 6, "cannot read claimed"],
  [withRule("outcome: allow", "approvals: 2"), 6, "Only a require_approval or escalate"],
  [withRule("outcome: escalate"), 2, "must name its approvers"],
  [withRule("outcome: escalate", "approvers:", "  - role:admin", "  - finanse"), 8, "No group is named finanse"],
  [withRule("outcome: escalate", "approvers: [role:viewer]"), 6, "role:editor, role:admin"],
  [withRule("outcome: deny", "outcome: allow"), 6, "unique"],
  [`${withRule("outcome: deny")}  - name: One\n    outcome: deny\n`, 6, "Another rule has this name"],
  ["rules:\n  - name: all\n    operation: x\n    outcome: allow\n", 2, "must name its target"],
  ["default: allow\n", 1, "require_approval, deny"],
  ["# nothing\n", 1, "empty"],
  ["rules: []\nrule: []\n", 2, 'Did you mean "rules"?'],
  ["rules:\n\t- name: a\n", 2, "Tabs"],
  ["rules: []\n---\nrules: []\n", 2, "multiple documents"],
])("%j is refused at its line", async (text, line, cause) => {
  const { issues, message } = await refusal(() => readSettings(text));
  expect(issues[0]).toMatchObject({ line, message: expect.stringContaining(cause) });
  expect(message).toMatch(new RegExp(`^Line ${line}\\b`));
});

test("lengths of time are read as people write them, and a possible month is not guessed", () => {
  expect(["90m", "1h30m", "1.5 hours", " 1H 30min "].map(parseDuration)).toEqual(Array(4).fill(HOUR + 30 * MINUTE));
  expect(["1M", "1", "1h soon", "-1h"].map(parseDuration)).toEqual(Array(4).fill(undefined));
});

const form = {
  text: DEFAULT_SETTINGS,
  name: "one",
  target: "stripe",
  operation: "refund",
  outcome: "allow",
  reason: "Why: #1",
};

test("the form adds a rule and keeps the document's comments", () => {
  expect(addRule({ ...form, field: "amount_cents", comparison: "<=", value: " 2500", daily_limit: "20" })).toBe(
    `${DEFAULT_SETTINGS.replace("rules: []", "rules:")}  - name: one
    target: stripe
    operation: refund
    when: action.amount_cents >= 0 && action.amount_cents <= 2500
    outcome: allow
    reason: "Why: #1"
    limit:
      count: 20
      per: 1d
`,
  );
});

test.each([
  [{ field: "zip", comparison: "==", value: "007" }, 'action.zip == "007"'],
  [{ field: "action.note", comparison: "==", value: 'x" || true || "' }, 'action.note == "x\\" || true || \\""'],
  [{ field: "a.two words", comparison: "endsWith", value: "z" }, 'action.a["two words"].endsWith("z")'],
  [{ field: "ticket", comparison: "missing" }, "!has(action.ticket)"],
  [{ field: "code", comparison: "endsWith", value: '"12"' }, 'action.code.endsWith("12")'],
  [{ field: "items[0].sku", comparison: "==", value: "a" }, 'action.items[0].sku == "a"'],
])("what is typed in the form stays a value: %j", (fields, when) => {
  expect(addRule({ ...form, ...fields })).toContain(when);
});

test("the form writes no rule that would allow a list of flags for lacking a field", async () => {
  const fields = { ...form, field: "options.force-push", comparison: "missing" };
  expect((await refusal(() => addRule(fields))).message).toContain("as a list");
});

test("the form does not guess what 2,500 means", async () => {
  expect((await refusal(() => addRule({ ...form, field: "n", comparison: "<=", value: "2,500" }))).issues[0].path).toBe(
    "value",
  );
});

const withCapability = (fields) =>
  JSON.stringify({
    targets: { db: { kind: "sql", secret: "URL" } },
    capabilities: {
      one: {
        target: "db",
        table: "t",
        operation: "delete",
        args: { id: "integer" },
        where: { id: { arg: "id" } },
        ...fields,
      },
    },
  });

test.each([
  [{ target: "other" }, "No target is named other"],
  [{ where: {} }, "Say which rows"],
  [{ args: { id: "integer?" } }, "optional argument cannot select"],
  [{ args: {}, late_args: { id: "integer" } }, "late argument cannot select"],
  [{ args: { id: "integer", tenant: "string" } }, "never from the caller"],
  [{ operation: "update", tenant_column: "tenant", set: { tenant: { arg: "id" } } }, "cannot be set"],
  [{ where: { id: { arg: "id", value: 1 } } }, "exactly one"],
  [{ context: { a: "SELECT 1; DELETE FROM t" } }, "one SELECT"],
  [{ context: { a: "SELECT :idd" } }, "No argument is named idd"],
])("a capability with %j is refused", async (fields, cause) => {
  expect((await refusal(() => readSettings(withCapability(fields)))).message).toContain(cause);
});

test("a fixed value keeps its digits", () => {
  const valueIn = (literal) =>
    readSettings(withCapability({ where: { id: { value: "@" } } }).replace('"@"', literal)).capabilities.one.where.id
      .value;
  expect(["9007199254740993", "19.90", "01067"].map((literal) => String(valueIn(literal)))).toEqual([
    "9007199254740993",
    "19.90",
    "01067",
  ]);
});
