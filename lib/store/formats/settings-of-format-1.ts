import { parseDocument } from "yaml";
import { tidyPath } from "../../core/files/path";
import type { Json } from "../../core/json/value";
import { isObject } from "../../core/json/value";
import { exactValuesOf } from "../../core/json/yaml";
import { foldWord } from "../../core/spelling";
import { parseDuration } from "../../core/time";

// Format 1 kept only the YAML text. This gives it the meaning that release 0.1 did, and so never changes. That
// release checked the text before storing it, so nothing is checked here, and a key that it did not know is left out.

/** Undefined leaves the field out. */
type Reader = (value: Json | undefined) => Json | undefined;

const given =
  (read: (value: Json) => Json): Reader =>
  (value) =>
    value == null ? undefined : read(value);
const withDefault =
  (read: Reader, fallback: Json): Reader =>
  (value) =>
    read(value) ?? fallback;

const asIs: Reader = (value) => value;
const text = given(String);
const trimmed = given((value) => String(value).trim());
const word = given((value) => foldWord(String(value)));
const number = given((value) => Number(String(value)));
const duration = given((value) => parseDuration(String(value)) ?? null);
const url = given((value) => new URL(String(value).trim()).href);
const commit = withDefault(word, "auto");

function list(item: Reader): Reader {
  return given((value) => (Array.isArray(value) ? value : String(value).split(",")).map((one) => item(one) ?? null));
}

function map(key: Reader, item: (value: Json) => Json | undefined): Reader {
  return (value) =>
    Object.fromEntries(Object.entries(isObject(value) ? value : {}).map(([name, one]) => [key(name), item(one)]));
}

function object(readers: Record<string, Reader>): Reader {
  return given((value) => {
    if (!isObject(value)) throw new Error("Not an object");
    const fields = Object.entries(readers).map(([name, read]) => [name, read(value[name])]);
    return Object.fromEntries(fields.filter(([, field]) => field !== undefined));
  });
}

const byKind = (kinds: Record<string, Record<string, Reader>>) => (value: Json) =>
  object({ kind: word, ...kinds[String(isObject(value) && word(value.kind))] })(value);

const columns = map(trimmed, object({ arg: text, value: asIs, binding: word }));

const settings = object({
  default: withDefault(word, "require_approval"),
  groups: map(word, list(word)),
  rules: withDefault(
    list(
      object({
        name: trimmed,
        target: list(word),
        operation: list(word),
        when: text,
        outcome: word,
        reason: trimmed,
        risk: word,
        approvers: list(word),
        approvals: number,
        independent: asIs,
        expires_in: duration,
        escalate_after: object({ time: duration, to: list(word) }),
        rechecks: list(object({ condition: trimmed, source: word })),
        limit: object({ count: number, sum: text, max: text, per: duration }),
        settle: asIs,
      }),
    ),
    [],
  ),
  targets: map(
    word,
    byKind({
      sql: { secret: trimmed },
      http: {
        url,
        secret: trimmed,
        idempotent: withDefault(asIs, false),
        commit,
        timeout: withDefault(duration, 30_000),
        lease: withDefault(duration, 300_000),
      },
    }),
  ),
  capabilities: map(
    word,
    object({
      kind: () => "sql",
      target: word,
      description: text,
      summary: text,
      args: map(text, word),
      late_args: map(text, word),
      agents: list(word),
      commit,
      completion_tool: word,
      table: trimmed,
      operation: word,
      where: columns,
      tenant_column: trimmed,
      set: columns,
      show: withDefault(list(trimmed), []),
      max_rows: withDefault(number, 100),
      audit_table: withDefault(trimmed, "countersign_receipts"),
      context: map(text, text),
      returns: (value) =>
        value && map(text, object({ value: asIs, rows: word, each: trimmed, column: trimmed }))(value),
    }),
  ),
  sources: map(
    word,
    byKind({
      sql: { target: word, conditions: map(text, text) },
      http: { url, secret: trimmed, timeout: withDefault(duration, 5_000) },
    }),
  ),
  folders: map(
    given((path) => String(tidyPath(String(path)))),
    word,
  ),
  inbox: withDefault(object({ commit }), { commit: "auto" }),
  webhooks: map(word, object({ url, secret: trimmed, events: list(word) })),
  callbacks: withDefault(list(object({ prefix: url, secret: trimmed })), []),
  slack: (value) => object({ secret: trimmed })(value) ?? null,
});

export function settingsOfFormat1(yaml: string): Json {
  const document = parseDocument(yaml);
  const [error] = document.errors;
  if (error) throw error;
  return settings(exactValuesOf(document)) ?? null;
}
