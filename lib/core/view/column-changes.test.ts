import { expect, test } from "vitest";
import { columnChangesOf } from "./column-changes";
import { describeRows } from "./rows";

const rows = [0.1, 0.1, 0.7, 0.3].map((price, id) => ({
  kind: "row",
  table: "t",
  key: { id },
  before: { price },
  after: { price: 0.3 },
}));

test("a column's changes are counted and summed exactly, and rows that do not change are counted apart", () => {
  expect(describeRows(rows)).toBe("3 rows updated, 1 row already so");
  expect(columnChangesOf(rows)).toEqual([
    {
      column: "price",
      commonest: [
        { before: 0.1, after: 0.3, count: 2 },
        { before: 0.7, after: 0.3, count: 1 },
      ],
      distinct: 2,
      net: "0",
    },
  ]);
});
