import fc from "fast-check";
import { expect, test } from "vitest";
import { merge } from "./merge";

test.for([
  ["a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n", "A\nb\nC\n"],
  ["a\r\nb\r\nc", "a\r\nB\r\nc", "A\r\nb\r\nc", "A\r\nB\r\nc"],
  ["a\nb\nc\n", "b\nc\n", "a\nb\nc\nd", "b\nc\nd"],
  ["a\nb\nc\n", "A\nb\nC\n", "A\nb\nc\n", "A\nb\nC\n"],
])("edits to different lines of %j are both made", ([base, ours, theirs, text]) => {
  expect([merge(base, ours, theirs), merge(base, theirs, ours)]).toEqual([{ text }, { text }]);
});

test.for([
  ["a\nb\n", "a\nB\n", "a\nβ\n", 2],
  ["a\nz\n", "a\nb\nz\n", "a\nc\nz\n", 2],
  ["a\nb\nc\n", "a\n", "a\nb\nC\n", 3],
  ["a\nb\n", "a\nb", "a\nb\nc\n", 3],
])("edits that overlap in %j are a conflict", ([base, ours, theirs, line]) => {
  expect(merge(base, ours, theirs)).toEqual({ conflict: `both change line ${line}` });
});

test("two edits that each append are both made, in the order that they were applied", () => {
  expect(merge("a\n", "a\nproposed\n", "a\nsaved\n")).toEqual({ text: "a\nsaved\nproposed\n" });
});

test("any edits on either side of an untouched line merge, byte for byte", () => {
  const half = (mark) =>
    fc
      .array(fc.tuple(fc.nat(5), fc.constantFrom("\n", "\r\n")))
      .map((lines) => lines.map((line) => mark + line.join("")).join(""));
  fc.assert(
    fc.property(half("t"), half("t"), half("b"), half("b"), (top, newTop, bottom, newBottom) => {
      const merged = merge(`${top}|\n${bottom}`, `${newTop}|\n${bottom}`, `${top}|\n${newBottom}`);
      expect(merged).toEqual({ text: `${newTop}|\n${newBottom}` });
    }),
    { seed: 5, numRuns: 300 },
  );
});
