import { clsx } from "clsx";
import { stringifyJson } from "@/lib/core/json/stringify";
import type { Json } from "@/lib/core/json/value";
import { Text } from "../ui/text";

/** A string that could be taken for something else, or whose edges would not show. */
const NEEDS_QUOTES = /^$|^\s|\s$|^["[{]|^(null|true|false|absent)$|^-?[\d.]+(e[+-]?\d+)?$/i;

interface Props {
  /** Undefined for a field that is not there. */
  value: Json | undefined;
  limit?: number;
}

/** One JSON value. No two that differ look alike: `null`, `""`, `"null"` and absent; `1` and `"1"`. */
export function Value({ value, limit }: Props) {
  if (value === undefined || value === null) return <em>{value === null ? "null" : "absent"}</em>;
  const text = typeof value !== "string" ? stringifyJson(value) : NEEDS_QUOTES.test(value) ? `"${value}"` : value;
  return <Text limit={limit}>{text}</Text>;
}

export function Side({ side, ...props }: Props & { side: "before" | "after" }) {
  const Tag = side === "before" ? "del" : "ins";
  return (
    <Tag
      className={clsx(
        "rounded box-decoration-clone px-1 py-0.5 no-underline",
        side === "before" ? "bg-bad-soft text-bad" : "bg-good-soft text-good",
      )}
    >
      <Value {...props} />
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
  return (
    <>
      <Side side="before" value={before} limit={limit} /> <Becomes /> <Side side="after" value={after} limit={limit} />
      {looksAlike && <span className="font-sans text-muted"> (another Unicode form)</span>}
    </>
  );
}
