import fc from "fast-check";
import { expect, test } from "vitest";
import { spellOutHidden } from "@/lib/core/view/hidden-characters";
import { hunksOf, splitLines } from "./hunks";

const numbered = (count, word) => Array.from({ length: count }, (_none, index) => `${word} ${index}\n`).join("");

test("the hunks and the lines that they fold add up to both texts", () => {
  const text = fc
    .array(fc.constantFrom("a\n", "a\n", "a\n", "a\n", "b\n", "a\r\n", "c"), { maxLength: 40, size: "max" })
    .map((lines) => lines.join(""));
  fc.assert(
    fc.property(text, text, (before, after) => {
      const { hunks, skippedAtEnd } = hunksOf(before, after);
      const old = splitLines(before);
      const folded = (end, count) => old.slice(end - count, end);
      for (const [side, whole] of Object.entries({ before, after })) {
        const shown = hunks.flatMap((hunk) => [...folded(hunk.beforeOffset, hunk.skipped), ...hunk[side]]);
        expect([...shown, ...folded(old.length, skippedAtEnd)].join("")).toBe(whole);
      }
    }),
    { seed: 5, numRuns: 500 },
  );
});

test("20,000 rewritten lines become hunks that the viewer can take", () => {
  const { hunks, added, removed } = hunksOf(numbered(20_000, "old"), numbered(20_000, "new"));
  expect([added, removed]).toEqual([20_000, 20_000]);
  expect(Math.max(...hunks.map((hunk) => hunk.after.length))).toBe(150);
});

test.for([
  ["distinct", numbered(6_000, "line")],
  ["repeating", "a\nb\n\n".repeat(2_000)],
])("deleting the first 2,500 of 6,000 %s lines is counted as just that", ([, text]) => {
  expect(hunksOf(text, splitLines(text).slice(2_500).join(""))).toMatchObject({
    added: 0,
    removed: 2_500,
    isSmallest: true,
  });
});

test("a count that may be too high says so", () => {
  const text = numbered(6_000, "line");
  expect(hunksOf(text, splitLines(text).reverse().join("")).isSmallest).toBe(false);
});

test("hidden characters are spelt out, and neither an emoji nor typed text passes for one", () => {
  expect(spellOutHidden("a\u202e\u200b\u00a0\t\r\n")).toBe("a⟦U+202E⟧⟦U+200B⟧⟦NBSP⟧⟦TAB⟧⟦CR⟧\n");
  expect(spellOutHidden("👩‍💻 ❤️ שלום")).toBe("👩‍💻 ❤️ שלום");
  expect(spellOutHidden("⟦CR⟧")).not.toBe(spellOutHidden("\r"));
});
