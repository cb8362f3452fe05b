import { expect, test } from "vitest";
import { parseEnvelope } from "../../envelope/revision";
import { compileAmount, compileCondition } from "./compile";

function factsWith(action) {
  const { envelope } = parseEnvelope(`{"target_system": {"name": "t", "operation": "o"}, "action": ${action},
    "affected_record": {"type": "order", "id": 9007199254740993, "tier": "gold"}, "source_evidence": [{"type": "ticket"}],
    "changes": [{"kind": "row", "table": "users", "before": {"credit": 1.10}, "after": null}]}`);
  return { envelope, agent: "bot", tenant: null };
}

const evaluate = (source, action = "{}") => compileCondition(source).evaluate(factsWith(action));

test.each([
  ["action.id == 9007199254740993", '{"id": 9007199254740993}', true],
  ["action.id == 9007199254740993", '{"id": 9007199254740992}', false],
  ["action.id == 18446744073709551615u", '{"id": 18446744073709551615}', true],
  ["action.id in [9007199254740993, 5]", '{"id": 9007199254740992}', false],
  ["action.n <= 2500", '{"n": 2500.00}', true],
  ["action.n <= 2500", '{"n": 2500.0000000000000001}', false],
  ["action.n <= 2500", '{"n": 2.6e3}', false],
  ["action.n == 19.9 && action.n > 19", '{"n": 19.90}', true],
  ["action.n * 2 == 39.8", '{"n": 19.90}', true],
  ["action.a + action.b == 0.3", '{"a": 0.1, "b": 0.2}', true],
  ["action.n / 100 <= 25", '{"n": 2599}', false],
  ["-action.n > 0 && int(action.n) == -1", '{"n": -1.5}', true],
  ['double(action.n) > 10 && string(action.m) == "1.5"', '{"n": "10.01", "m": 1.50}', true],
  ["action.n == null", '{"n": null}', true],
  ["action.constructor == 1 && has(action.n) && !has(action.m)", '{"constructor": 1, "n": 0}', true],
  ['action["two words"][1] == "b" && "two words" in action', '{"two words": ["a", "b"]}', true],
  ["action.items.all(item, item.price < 5.5)", '{"items": [{"price": 5}, {"price": 5.49}]}', true],
  ["size(action.items.filter(n, n > action.floor).map(n, n * 2)) == 1", '{"items": [1, 3], "floor": 2}', true],
  [
    'action.to.matches("@example\\\\.com$") && action.to.lowerAscii().startsWith("a")',
    '{"to": "Al@example.com"}',
    true,
  ],
  ['timestamp(action.due) < timestamp("2030-01-01T00:00:00Z")', '{"due": "2029-01-01T00:00:00Z"}', true],
  ["(action.n > 1 ? action.n : 0.5) < 1", '{"n": 1}', true],
  ['record.id == 9007199254740993 && record.id == "9007199254740993" && record.id != 9007199254740992', "{}", true],
  ['record.tier == "gold" && agent == "bot" && tenant == null', "{}", true],
  [
    'evidence.exists(one, one.type == "ticket") && changes.exists(one, one.after == null && one.before.credit == 1.1)',
    "{}",
    true,
  ],
  ["action.missing > 1 || true", "{}", true],
  ['action.s.lowerAscii() == "k"', '{"s": "\u212a"}', false],
  ['action.s.upperAscii() == "SS"', '{"s": "ß"}', false],
  ['timestamp(action.t) > timestamp("2030-01-01T00:00:00.123Z")', '{"t": "2030-01-01T00:00:00.123456+00:00"}', true],
  ['action.c in {"usd": 1}', '{"c": "usd"}', true],
  ['action.c in {"usd": 1}', '{"c": "eur"}', false],
  ['size(action.s) == 2 && action.s.substring(1) == "b" && action.s.substring(0, 1) == "😀"', '{"s": "😀b"}', true],
])("%s on %s is %s", (source, action, expected) => {
  expect(evaluate(source, action)).toBe(expected);
});

test.each([
  ["action.n > 1", "{}", "No such key: n"],
  ["!has(action.options.force)", '{"options": ["--force"]}', "a list"],
  ["!has(action.options.force)", '{"options": "--force"}', "text"],
  [
    'timestamp(action.t) < timestamp("2031-01-01T00:00:00Z")',
    '{"t": "2030-02-30T00:00:00Z"}',
    "a real one with a zone",
  ],
  [
    'timestamp(action.t) < timestamp("2031-01-01T00:00:00Z")',
    '{"t": "2030-02-03T00:00:00.000"}',
    "a real one with a zone",
  ],
  ["action.n == 100", '{"n": "100"}', "cannot compare text and a number"],
  ["action.n != 100", '{"n": "100"}', "cannot compare text and a number"],
  ["action.n in [100]", '{"n": "100"}', "cannot compare text and a number"],
  ['action.n == "a"', '{"n": ["a"]}', "cannot compare a list and text"],
  ["action.n < 5", '{"n": null}', "cannot compare null and a number"],
  ["action.n + 1 > 0", '{"n": 1e999999999}', "too long"],
  ["1 / action.n > 0", '{"n": 0}', "division by zero"],
  ["action.n", '{"n": 1}', "did not give true or false"],
])("%s on %s has no answer", (source, action, cause) => {
  expect(evaluate(source, action).error).toContain(cause);
});

test("a pattern that makes a backtracking engine hang is answered", () => {
  expect(evaluate('action.s.matches("^(a+)+$")', JSON.stringify({ s: `${"a".repeat(5_000)}!` }))).toBe(false);
});

test("work that an agent could make quadratic runs out of fuel instead", () => {
  const list = Array.from({ length: 5_000 }, (_none, index) => index);
  expect(evaluate("action.a.all(n, n in action.b)", JSON.stringify({ a: list, b: list })).error).toContain("too large");
  expect(evaluate("action.a.all(n, n < action.max)", JSON.stringify({ a: list, max: 5_000 }))).toBe(true);
  expect(
    evaluate("action.a.contains(action.b)", JSON.stringify({ a: "a".repeat(80_000), b: "a".repeat(20_000) })).error,
  ).toContain("too large");
  expect(evaluate('action.s.matches("x")', JSON.stringify({ s: "a".repeat(200_000) })).error).toContain("too large");
});

test.each([
  ["action.a.all(x, action.b.exists(y, x == y))", "inside another"],
  ["action.s.matches(action.pattern)", "written out"],
  ['action.s.matches("(?=a)")', "regexp"],
  ["cel.bind(x, action.s, x + x) == action.t", "not available"],
  ["amount > 5", "Unknown variable: amount"],
  ["action.n >", "Unexpected"],
  ["agent", "true or false"],
])("%s is refused when it is written", (source, cause) => {
  expect(() => compileCondition(source)).toThrow(cause);
});

test("an amount is an exact decimal", () => {
  expect(String(compileAmount("action.price * action.count").evaluate(factsWith('{"price": 0.10, "count": 3}')))).toBe(
    "0.3",
  );
});
