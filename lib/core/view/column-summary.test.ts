import { expect, test } from "vitest";
import { parseJson } from "../json/parse";
import { summariseActions } from "./column-summary";

function summaryOf(text) {
  const actions = parseJson(text);
  const columns = summariseActions(actions).map(({ name, total, standsOut }) => [
    name,
    [total, actions.flatMap((action, index) => (standsOut(action[name]) ? index : []))],
  ]);
  return Object.fromEntries(columns);
}

test("amounts are added exactly, and one that is far off, negative or missing stands out", () => {
  expect(summaryOf('[{"n":0.10},{"n":0.2},{"n":"0.2"},{"n":900},{"n":-0.1},{}]')).toEqual({ n: ["900.4", [3, 4, 5]] });
});

test("ids are not added, currencies are added apart, and the odd one out is marked", () => {
  const rows = ["usd", "usd", "usd", "eur"].map((currency, order_id) => ({ order_id, cents: 5, currency }));
  expect(summaryOf(JSON.stringify(rows))).toEqual({
    order_id: [null, []],
    cents: ["15 usd + 5 eur", []],
    currency: [null, [3]],
  });
});
