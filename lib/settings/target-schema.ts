import { z } from "zod";
import { httpUrl, text, word } from "../core/fields";
import type { JsonPath } from "../core/json/leaves";
import type { Json, JsonObject } from "../core/json/value";
import { isObject } from "../core/json/value";
import { mapOf, secretName, selectQuery, targetSchema, timeout } from "../core/settings/fields";
import type { Capability, Problem, Settings, SourceSettings } from "../core/settings/settings";
import { foldWord } from "../core/spelling";
import { PLACEHOLDER } from "../core/targets/arguments";
import { PLAN_TARGET } from "../core/targets/staging";
import { SECOND } from "../core/time";
import type { AnyCapability, AnyKind } from "../targets/registry";
import { allKinds, kindNamed } from "../targets/registry";

/** Parses a value with the schema that `choose` picks for it, or reports the problem that it gives instead. */
function oneOfSchemas<Output>(choose: (value: JsonObject) => z.ZodType<Output> | Problem) {
  return z.unknown().transform((value, context): Output => {
    const schema = choose(isObject(value) ? value : {});
    const parsed = schema instanceof z.ZodType ? schema.safeParse(value) : { error: { issues: [schema] } };
    if ("data" in parsed && parsed.data) return parsed.data;
    for (const { path, message } of parsed.error?.issues ?? []) context.addIssue({ code: "custom", path, message });
    return z.NEVER;
  });
}

function wordIn(value: Json | undefined): string {
  return typeof value === "string" ? foldWord(value) : "";
}

/** An object whose `kind` says which other fields it has. */
function byKind<Output>(schemas: Map<string, z.ZodType<Output>>) {
  const unknownKind = { path: ["kind"], message: `Must be ${[...schemas.keys()].join(" or ")}.` };
  return oneOfSchemas(({ kind }) => schemas.get(wordIn(kind)) ?? unknownKind);
}

function kindsWhere(can: (kind: AnyKind) => unknown): string[] {
  return [...allKinds()].flatMap(([name, kind]) => (can(kind) ? name : []));
}

function noSuchTarget(name: string, kinds: string[]): Problem {
  return {
    path: ["target"],
    message: `No target is named ${name}, of kind ${kinds.join(" or ")}. Add it under targets.`,
  };
}

const capabilityName = word.regex(
  /^[a-z0-9][a-z0-9._-]{0,63}$/,
  "Use up to 64 letters, digits, dots, hyphens and underscores.",
);

const sourceSchema = byKind(
  new Map<string, z.ZodType<SourceSettings>>([
    ["sql", targetSchema("sql", { target: word, conditions: mapOf(text, selectQuery) })],
    ["http", targetSchema("http", { url: httpUrl, secret: secretName, timeout: timeout.default(5 * SECOND) })],
  ]),
);

/** A capability's fields depend on the kind of its target, so these are made for one document's `targets`. */
export function targetFields(targets: Json | undefined) {
  const kinds = new Map(
    Object.entries(isObject(targets) ? targets : {}).map(([name, target]) => [
      foldWord(name),
      kindNamed(wordIn(isObject(target) ? target.kind : undefined)),
    ]),
  );
  const capability = oneOfSchemas(({ target }) => {
    if (!wordIn(target)) return { path: ["target"], message: "Required: the name of a target." };
    const schema = kinds.get(wordIn(target))?.capabilities?.schema;
    return (
      (schema as z.ZodType<AnyCapability> | undefined) ??
      noSuchTarget(
        wordIn(target),
        kindsWhere((kind) => kind.capabilities),
      )
    );
  });
  const configurable = [...allKinds()].flatMap(([name, { settings }]) => (settings ? [[name, settings] as const] : []));
  return {
    targets: mapOf(word, byKind(new Map(configurable))),
    capabilities: mapOf(capabilityName, capability),
    sources: mapOf(word, sourceSchema),
  };
}

export function targetProblems({ targets, capabilities, sources }: Settings): Problem[] {
  const under = (prefix: JsonPath, problems: Problem[]) =>
    problems.map(({ path, message }) => ({ path: [...prefix, ...path], message }));
  const answering = kindsWhere(({ traits }) => traits.answersQueries);
  const reserved = [PLAN_TARGET, ...kindsWhere(({ settings }) => !settings)];
  return [
    ...Object.entries(capabilities).flatMap(([name, capability]) =>
      under(
        ["capabilities", name],
        [...argumentProblems(capability), ...(kindNamed(capability.kind)?.capabilities?.problems(capability) ?? [])],
      ),
    ),
    ...Object.entries(sources).flatMap(([name, source]) =>
      "target" in source && !answering.includes(targets[source.target]?.kind ?? "")
        ? under(["sources", name], [noSuchTarget(source.target, answering)])
        : [],
    ),
    ...Object.keys(targets)
      .filter((name) => reserved.includes(name))
      .map((name) => ({ path: ["targets", name], message: "This is the name of a built-in target. Choose another." })),
  ];
}

function argumentProblems({ args, late_args: late, summary = "" }: Capability): Problem[] {
  return [
    ...Object.keys(args)
      .filter((name) => Object.hasOwn(late, name))
      .map((name) => ({ path: ["args", name], message: "This is a late argument too." })),
    ...[...summary.matchAll(PLACEHOLDER)]
      .filter(([, name = ""]) => !Object.hasOwn(args, name))
      .map(([, name]) => ({ path: ["summary"], message: `No argument is named ${name}.` })),
  ];
}
