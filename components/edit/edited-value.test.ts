import fc from "fast-check";
import { expect, test } from "vitest";
import { stringifyJson } from "@/lib/core/json/stringify";
import { textFor, valueFrom } from "./edited-value";

test("what is typed keeps the field's type and its own digits", () => {
  expect(valueFrom("007", "008")).toEqual({ value: "008" });
  expect(stringifyJson(valueFrom(5, " 19.90 ").value)).toBe("19.90");
  expect(valueFrom(true, "false")).toEqual({ value: false });
  for (const typed of ["1,000", "$5", '"5"', "", "null"]) {
    expect(valueFrom(5, typed).problem).toContain("Enter a number");
  }
});

test.each([
  ["a\r\nb\r\nc", "a\nB\nc", "a\r\nB\r\nc"],
  ["a\r\nb\nc\r\n", "a\nB\nc\n", "a\r\nB\nc\r\n"],
  ["a\r\nb\r\n", "new\na\nb\nlast\n", "new\r\na\r\nb\r\nlast\r\n"],
  ["a\nb\r\nc\rd", "a\nc\nd", "a\nc\rd"],
])("editing %j to %j changes no other byte", (original, typed, expected) => {
  expect(valueFrom(original, typed)).toEqual({ value: expected });
});

test("text that comes back from a text area untouched is the same text", () => {
  const text = fc.array(fc.constantFrom("a", "b", "\n", "\r\n", "\r")).map((parts) => parts.join(""));
  fc.assert(
    fc.property(text, (original) => valueFrom(original, textFor(original)).value === original),
    { seed: 6, numRuns: 500 },
  );
});
