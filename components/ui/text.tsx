"use client";

import { useState } from "react";
import { plural } from "@/lib/core/text";
import { HIDDEN_CHARACTER, nameOfCharacter } from "@/lib/core/view/hidden-characters";
import { TextButton } from "./button";

const UNFOLD_STEP = 20_000;

/** Someone else's text, with every hidden character shown by name. It cannot reorder what is around it. */
export function Marked({ children }: { children: string }) {
  return (
    <bdi>
      {children.split(HIDDEN_CHARACTER).map((part, index) =>
        index % 2 === 0 ? (
          part
        ) : (
          <mark
            // biome-ignore lint/suspicious/noArrayIndexKey: the parts of one string never move
            key={index}
            dir="ltr"
            title="A hidden character"
            className="mx-px inline-block rounded-sm border border-warn/40 bg-warn-soft px-0.5 font-mono font-normal text-2xs text-warn not-italic"
          >
            {nameOfCharacter(part)}
          </mark>
        ),
      )}
    </bdi>
  );
}

/** Moves a cut off the middle of a surrogate pair. */
function boundary(text: string, index: number): number {
  return /[\udc00-\udfff]/.test(text.charAt(index)) ? index - 1 : index;
}

/** Text of any length. Past `limit` the middle is folded, never the end, and the fold says how much it holds. */
export function Text({ limit = 8_000, children }: { limit?: number; children: string }) {
  const [unfolded, setUnfolded] = useState(0);
  const headEnd = boundary(children, Math.floor(limit / 2) + unfolded);
  const tailStart = boundary(children, children.length - Math.floor(limit / 4));
  const isFolded = children.length > limit + unfolded;
  return (
    <span className="wrap-anywhere whitespace-pre-wrap">
      <Marked>{isFolded ? children.slice(0, headEnd) : children}</Marked>
      {isFolded && (
        <>
          <TextButton className="mx-1 rounded bg-selected px-1.5" onClick={() => setUnfolded(unfolded + UNFOLD_STEP)}>
            {plural(tailStart - headEnd, "character")} folded: show more
          </TextButton>
          <Marked>{children.slice(tailStart)}</Marked>
        </>
      )}
    </span>
  );
}
