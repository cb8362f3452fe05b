import { clsx } from "clsx";
import { type ReactNode, useMemo } from "react";
import { type JsonPath, type Leaf, leavesOf, pathText } from "@/lib/core/json/leaves";
import type { JsonObject } from "@/lib/core/json/value";
import { sentenceCase } from "@/lib/core/text";
import { Text } from "../ui/text";
import { useMore } from "../ui/use-more";
import { Value } from "./value";

export function FieldList({ children }: { children: ReactNode }) {
  return <dl className="divide-y divide-line">{children}</dl>;
}

export function FieldRow({ label, isCode, children }: { label: string; isCode?: boolean; children: ReactNode }) {
  return (
    <div className="grid grid-cols-1 items-baseline gap-x-4 px-3 py-1.5 md:grid-cols-[minmax(6rem,22%)_minmax(0,1fr)]">
      <dt className={clsx("text-muted", isCode && "font-mono text-xs")}>
        <Text limit={200}>{label}</Text>
      </dt>
      <dd className="font-mono text-xs/6">{children}</dd>
    </div>
  );
}

const SNAKE_CASE = /^[a-z][a-z\d]*(_[a-z\d]+)*$/;

function inWords(path: JsonPath): string {
  return path.map((key) => (typeof key === "number" ? `#${key + 1}` : sentenceCase(key))).join(" › ");
}

/** Keys become words only when all are plain snake_case, so that two can never share a label. */
export function labelledLeaves(object: JsonObject): (Leaf & { label: string })[] {
  const leaves = leavesOf(object).filter(({ path }) => path.length > 0);
  const isPlain = leaves.every(({ path }) => path.every((key) => typeof key === "number" || SNAKE_CASE.test(key)));
  return leaves.map((leaf) => ({ ...leaf, label: isPlain ? inWords(leaf.path) : pathText(leaf.path) }));
}

/** Every field of an object, however deep, as a label and its exact value. */
export function Fields({ object }: { object: JsonObject }) {
  const leaves = useMemo(() => labelledLeaves(object), [object]);
  const [shown, more] = useMore(leaves, 100, "fields");
  return (
    <>
      <FieldList>
        {shown.map(({ label, value }) => (
          <FieldRow key={label} label={label}>
            <Value value={value} />
          </FieldRow>
        ))}
      </FieldList>
      {more}
    </>
  );
}
