import { sameJson } from "./stringify";
import { fieldOf, isObject, type Json, type JsonObject, setField } from "./value";

export type JsonPath = (string | number)[];

export interface Leaf {
  path: JsonPath;
  value: Json;
}

export interface Difference {
  path: JsonPath;
  /** Undefined where the side has no such field. */
  before: Json | undefined;
  after: Json | undefined;
}

function childrenOf(value: Json): [string | number, Json][] {
  if (isObject(value)) return Object.entries(value);
  // A list of plain values reads best whole.
  return Array.isArray(value) && value.some((item) => isObject(item) || Array.isArray(item))
    ? [...value.entries()]
    : [];
}

export function leavesOf(value: Json, path: JsonPath = []): Leaf[] {
  const children = childrenOf(value);
  if (children.length === 0) return [{ path, value }];
  return children.flatMap(([key, child]) => leavesOf(child, [...path, key]));
}

/** Changes by path. The order of keys is no change; the order of a list is. */
export function differences(before: Json | undefined, after: Json | undefined, path: JsonPath = []): Difference[] {
  if (isObject(before) && isObject(after)) {
    const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
    return [...keys].flatMap((key) => differences(fieldOf(before, key), fieldOf(after, key), [...path, key]));
  }
  if (Array.isArray(before) && Array.isArray(after)) {
    const longer = before.length > after.length ? before : after;
    return longer.flatMap((_item, index) => differences(before[index], after[index], [...path, index]));
  }
  return sameJson(before, after) ? [] : [{ path, before, after }];
}

/** A copy with one value replaced. Everything else is shared, and so stays exactly as it was. */
export function withValueAt(root: Json, [key, ...rest]: JsonPath, value: Json): Json {
  if (key === undefined) return value;
  if (Array.isArray(root)) return root.with(Number(key), withValueAt(root[Number(key)] ?? null, rest, value));
  const copy: JsonObject = isObject(root) ? { ...root } : {};
  setField(copy, String(key), withValueAt(fieldOf(copy, String(key)) ?? null, rest, value));
  return copy;
}

export function pathText(path: JsonPath): string {
  const steps = path.map((key) =>
    typeof key === "string" && /^[A-Za-z_]\w*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`,
  );
  return steps.join("").replace(/^\./, "");
}
