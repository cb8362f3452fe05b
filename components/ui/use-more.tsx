import { useState } from "react";
import { TextButton } from "./button";

/** The first items of a long list, and a footer that says how many are folded. */
export function useMore<Item>(items: readonly Item[], step: number, noun: string) {
  const [count, setCount] = useState(step);
  const footer = items.length > count && (
    <p className="flex flex-wrap items-baseline gap-x-2 border-line border-t px-3 py-2 text-muted text-xs">
      Showing {count.toLocaleString("en")} of {items.length.toLocaleString("en")} {noun}.
      <TextButton onClick={() => setCount(count * 2)}>Show more</TextButton>
    </p>
  );
  return [items.slice(0, count), footer] as const;
}
