import { diffWordsWithSpace } from "diff";
import { useMemo } from "react";
import { Text } from "../ui/text";

/** Past these, finding the changed words would freeze the page, and a whole stretch is marked. */
const MAX_EDITS = 200;
const LONGEST_SEARCHED = 20_000;
/** How far to look for the edge of a word. Text with no spaces is cut anywhere. */
const LONGEST_WORD = 40;

interface Piece {
  value: string;
  added?: boolean;
  removed?: boolean;
}

/** How many characters two texts share from one end, short of any word that they share only part of. */
function sharedLength(most: number, charactersAt: (offset: number) => [string, string]): number {
  let length = 0;
  while (length < most && charactersAt(length)[0] === charactersAt(length)[1]) length += 1;
  const floor = Math.max(0, length - LONGEST_WORD);
  const isInside = (character: string) => /[\ud800-\udfff]/.test(character) || (length > floor && /\S/.test(character));
  while (length > 0 && isInside(charactersAt(length - 1)[0])) length -= 1;
  return length;
}

function piecesOf(before: string, after: string): Piece[] {
  const shortest = Math.min(before.length, after.length);
  const start = sharedLength(shortest, (offset) => [before.charAt(offset), after.charAt(offset)]);
  const end = sharedLength(shortest - start, (offset) => [before.at(-offset - 1) ?? "", after.at(-offset - 1) ?? ""]);
  const [old, now] = [before.slice(start, before.length - end), after.slice(start, after.length - end)];
  const isShort = old.length + now.length <= LONGEST_SEARCHED;
  const middle = (isShort && diffWordsWithSpace(old, now, { maxEditLength: MAX_EDITS })) || [
    { value: old, removed: true },
    { value: now, added: true },
  ];
  return [{ value: before.slice(0, start) }, ...middle, { value: before.slice(before.length - end) }];
}

interface Props {
  before: string;
  after: string;
  side: "before" | "after";
  /** Of each stretch, so that folding hides no change. */
  limit: number | undefined;
}

/** One side of a long text, with the words that differ from the other side marked. */
export function MarkedWords({ before, after, side, limit }: Props) {
  const pieces = useMemo(() => piecesOf(before, after), [before, after]);
  const look = side === "before" ? "bg-bad-mark" : "bg-good-mark";
  return pieces.map(({ value, added, removed }, index) => {
    if (value === "" || (side === "before" ? added : removed)) return null;
    const isPartOfIt = (added || removed) && before !== "" && after !== "";
    const Tag = isPartOfIt ? "mark" : "span";
    return (
      // biome-ignore lint/suspicious/noArrayIndexKey: the pieces of two texts never move
      <Tag key={index} className={isPartOfIt ? `rounded-xs font-semibold text-ink ${look}` : undefined}>
        <Text limit={limit}>{value}</Text>
      </Tag>
    );
  });
}
