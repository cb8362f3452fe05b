import { clsx } from "clsx";
import type { ReactNode } from "react";
import { stringifyJson } from "@/lib/core/json/stringify";
import type { Json } from "@/lib/core/json/value";
import { Text } from "../ui/text";
import { MarkedWords } from "./marked-words";

/** A string that could be taken for something else, or whose edges would not show. */
const NEEDS_QUOTES = /^$|^\s|\s$|^["[{]|^(null|true|false|absent)$|^-?[\d.]+(e[+-]?\d+)?$/i;

/** In a longer value the eye does not find what has changed. */
const LONGEST_PLAIN = 80;

function asWritten(value: Json): string {
  return typeof value !== "string" ? stringifyJson(value) : NEEDS_QUOTES.test(value) ? `"${value}"` : value;
}

interface Props {
  /** Undefined for a field that is not there. */
  value: Json | undefined;
  limit?: number;
}

/** One JSON value. No two that differ look alike: `null`, `""`, `"null"` and absent; `1` and `"1"`. */
export function Value({ value, limit }: Props) {
  if (value === undefined || value === null) return <em>{value === null ? "null" : "absent"}</em>;
  return <Text limit={limit}>{asWritten(value)}</Text>;
}

export function Side({ side, children, ...props }: Props & { side: "before" | "after"; children?: ReactNode }) {
  const Tag = side === "before" ? "del" : "ins";
  return (
    <Tag
      className={clsx(
        "rounded box-decoration-clone px-1 py-0.5 no-underline",
        side === "before" ? "bg-bad-soft text-bad" : "bg-good-soft text-good",
      )}
    >
      {children || <Value {...props} />}
    </Tag>
  );
}

export function Becomes() {
  return (
    <span role="img" aria-label="becomes" className="font-sans text-muted text-sm">
      →
    </span>
  );
}

export function ValueChange({
  before,
  after,
  limit,
}: {
  before: Json | undefined;
  after: Json | undefined;
  limit?: number;
}) {
  const looksAlike =
    typeof before === "string" && typeof after === "string" && before.normalize() === after.normalize();
  const texts = { before: asWritten(before ?? null), after: asWritten(after ?? null) };
  const isLong = Math.min(texts.before.length, texts.after.length) > LONGEST_PLAIN;
  const sideOf = (side: "before" | "after", value: Json | undefined) => (
    <Side side={side} value={value} limit={limit}>
      {isLong && <MarkedWords {...texts} side={side} limit={limit} />}
    </Side>
  );
  return (
    <>
      {sideOf("before", before)} <Becomes /> {sideOf("after", after)}
      {looksAlike && <span className="font-sans text-muted"> (another Unicode form)</span>}
    </>
  );
}
