import { wordsOf } from "./text";

/** Digits on both sides of a point, comma, hyphen, slash or colon, as in 19.90 or 2030-03-05. */
const DIGIT_GROUPS = /(?<![\p{L}\p{N}])\d{1,30}(?:[.,/:-]\d{1,30})+(?![\p{L}\p{N}])/gu;

/** It counts as a letter, so a pair is one word to both databases. */
const JOINER = "\u02d0";

/** Each group with the next, which keeps their order: 19.90 is not 90.19. */
function pairsIn(run: string): string {
  const groups = run.split(/\D/);
  return groups
    .slice(1)
    .map((group, index) => `${groups[index]}${JOINER}${group}`)
    .join(" ");
}

function wordsWith(text: string, replace: (run: string) => string): string[] {
  return wordsOf(text.normalize("NFKC").replace(DIGIT_GROUPS, (run) => ` ${replace(run)} `));
}

/** What the index keeps of a text. */
export function indexWordsOf(text: string): string[] {
  return wordsWith(text, (run) => `${run} ${pairsIn(run)}`);
}

/** What an entry must have in order to match what was typed. */
export function queryWordsOf(typed: string): string[] {
  return wordsWith(typed, pairsIn);
}
