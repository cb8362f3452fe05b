import { closest } from "fastest-levenshtein";
import { z } from "zod";
import { ExactNumber, formatPath, isNumber, isObject, type JsonObject } from "./json/value";
import { LIMITS } from "./limits";
import { type Issue, Refusal } from "./refusal";
import { foldWord, isBlank, numberAsId } from "./spelling";
import { shorten } from "./text";
import { DAY, parseDay, parseDuration, parseInstant } from "./time";

const UNPRINTABLE = /[\p{Cc}\p{Cs}]/u;
const MAX_ISSUES = 20;

/** Parses input from any door, or refuses it with the field and the fix. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const found = parsed.error.issues.slice(0, MAX_ISSUES);
  const issues: Issue[] = found.map((issue) => ({ path: formatPath(issue.path), message: issue.message }));
  const pastLimit = found.some((issue) => issue.code === "custom" && issue.params?.pastLimit);
  const message = issues.map(({ path, message }) => (path ? `${path}: ${message}` : message)).join(" ");
  throw new Refusal(pastLimit ? "too_large" : "invalid", message, { issues });
}

/** What other languages send for "not set" is absent. */
export function optional<Schema extends z.ZodType>(schema: Schema) {
  return z.preprocess((value) => (isBlank(value) ? undefined : value), schema.optional());
}

/** Zod would take an exact number for an object, and an empty one at that. */
function unwrapNumber(value: unknown): unknown {
  return value instanceof ExactNumber ? Number(value.text) : value;
}

export function expecting(what: string) {
  return {
    error: (issue: { input?: unknown }) => (issue.input === undefined ? `Required: ${what}.` : `Must be ${what}.`),
  };
}

export function openObject<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.preprocess(unwrapNumber, z.looseObject(shape, expecting("an object")));
}

/** Refuses unknown fields and names the nearest known one, so a misspelt guard is never ignored. */
export function closedObject<Shape extends z.ZodRawShape>(shape: Shape) {
  const known = Object.keys(shape);
  return z.preprocess(
    (value, context) => {
      for (const key of isObject(value) ? Object.keys(value) : []) {
        if (Object.hasOwn(shape, key)) continue;
        const name = shorten(key, 80);
        const message =
          known.length > 0 ? `Unknown field. Did you mean "${closest(name, known)}"?` : "No field is taken here.";
        context.addIssue({ code: "custom", path: [name], message });
        if (context.issues.length >= MAX_ISSUES) break;
      }
      return unwrapNumber(value);
    },
    z.strictObject(shape, expecting("an object")),
  );
}

/** Checks the length before the items, so a list past its limit is refused quickly. */
export function listOf<Item extends z.ZodType>(item: Item, limit: number) {
  return z.preprocess(
    (value, context) => {
      if (Array.isArray(value) && value.length > limit) {
        const message = `At most ${limit.toLocaleString("en")} items.`;
        context.addIssue({ code: "custom", message, params: { pastLimit: true } });
      }
      return value;
    },
    z.array(item, expecting("a list")).meta({ maxItems: limit }),
  );
}

export const jsonObject = z
  .custom<JsonObject>(isObject, {
    error: (issue) =>
      typeof issue.input === "string"
        ? "Must be an object, not a string. If it holds JSON, send it without encoding it twice."
        : expecting("an object").error(issue),
  })
  .meta({ type: "object" });

export const text = z.string(expecting("text"));
export const note = text.max(LIMITS.noteLength, `At most ${LIMITS.noteLength.toLocaleString("en")} characters.`);

/** Text or a number, as text. */
export const id = z
  .preprocess(
    (value) => (isNumber(value) ? numberAsId(String(value)) : value),
    z.string(expecting("text or a number")).min(1, "Must not be empty.").max(1_000, "At most 1,000 characters."),
  )
  .meta({ type: ["string", "number"] });

/** Its prefix is easily lost in copying. */
export const revisionHash = text.trim().overwrite((hash) => (/^[0-9a-f]{64}$/.test(hash) ? `sha256:${hash}` : hash));

/** One short line, safe to keep in a column and to show in a terminal. */
export const name = text
  .trim()
  .min(1, "Must not be empty.")
  .max(LIMITS.nameLength, `At most ${LIMITS.nameLength} characters.`)
  .refine((value) => !UNPRINTABLE.test(value), "Must not hold control characters or half an emoji.");

export const word = name.overwrite(foldWord);
export const email = word.regex(/^[^\s@<>,;:"]+@[^\s@<>,;:"]+$/, "Must be an email address.");

export function oneOf<const Words extends readonly [string, ...string[]]>(words: Words) {
  return z.preprocess(
    (value) => (typeof value === "string" ? value.trim().toLowerCase() : value),
    z.enum(words, expecting(`one of ${words.join(", ")}`)),
  );
}

/** A number, which a query string or a form can only send as text. */
export function numberBetween(min: number, max: number) {
  const range = expecting(`a number from ${min} to ${max}`);
  return z.preprocess(
    (value) => (typeof value === "string" ? Number(value) : unwrapNumber(value)),
    z.number(range).min(min, range).max(max, range),
  );
}

export function integerBetween(min: number, max: number) {
  return numberBetween(min, max).refine(Number.isInteger, "Must be a whole number.").meta({ type: "integer" });
}

function timeField(parse: (value: string) => number | undefined, message: string) {
  return z.string(message).transform((value, context) => {
    const parsed = parse(value);
    if (parsed === undefined) context.addIssue({ code: "custom", message });
    return parsed ?? z.NEVER;
  });
}

export const instant = timeField(
  parseInstant,
  "Must be a date and time with a zone. End it with Z or an offset, as in 2030-03-05T09:12:00Z.",
);

function rangeBound(offsetInDay: number) {
  return timeField((value) => {
    const day = parseDay(value.trim());
    // An unescaped "+" in a query string arrives as a space.
    return day === undefined ? parseInstant(value.replace(/(?<=:[\d.]+) (?=\d\d:\d\d$)/, "+")) : day + offsetInDay;
  }, "Must be a day in UTC, as in 2030-03-05, or a time with a zone, as in 2030-03-05T09:12:00+01:00.");
}

/** Both ends are inclusive, and a day as `to` means the whole of it. */
export const dateRange = { from: optional(rangeBound(0)), to: optional(rangeBound(DAY - 1)) };

/** It is shown on pages and kept in the log, so it holds no password. */
export const httpUrl = text.trim().transform((value, context) => {
  const url = URL.canParse(value) ? new URL(value) : undefined;
  const isUsable = url && /^https?:$/.test(url.protocol) && !url.username && !url.password;
  if (!isUsable) {
    context.addIssue({ code: "custom", message: "Must be an http:// or https:// address, with no user or password." });
  }
  return isUsable ? url.href : z.NEVER;
});

export const duration = z.string(expecting("a length of time, such as 30m, 4h or 7d")).transform((value, context) => {
  const length = parseDuration(value) ?? 0;
  if (length > 0 && length <= 366 * DAY) return length;
  context.addIssue({ code: "custom", message: "Must be a length of time up to a year, such as 30m, 4h or 7d." });
  return z.NEVER;
});
