import { z } from "zod";
import { jsonObject, listOf, optional, text } from "../fields";
import type { Json } from "../json/value";
import { LIMITS } from "../limits";

/** A missing side is a null side: Go and Python clients often leave nulls out. */
function side<Schema extends z.ZodType>(schema: Schema) {
  return schema.nullable().default(null);
}

export const fileText = text.refine((value) => Buffer.byteLength(value) <= LIMITS.fileBytes, {
  error: "A file may be at most 2 MB.",
  params: { pastLimit: true },
});

const change = z
  .discriminatedUnion(
    "kind",
    [
      z.object({
        kind: z.literal("row"),
        table: text.min(1, "Must not be empty."),
        key: optional(jsonObject).transform((key) => key ?? {}),
        before: side(jsonObject),
        after: side(jsonObject),
      }),
      z.object({
        kind: z.literal("file"),
        path: text.min(1, "Must not be empty."),
        before: side(fileText),
        after: side(fileText),
      }),
      z.object({
        kind: z.literal("json"),
        label: optional(text).transform((label) => label ?? "Value"),
        before: side(z.custom<Json>()),
        after: side(z.custom<Json>()),
      }),
    ],
    "Must be an object whose kind is row, file or json.",
  )
  .refine((value) => value.before !== null || value.after !== null, "Needs a before, an after, or both.");

export const changesSchema = listOf(change, LIMITS.changes);

/** Only the server states these. */
type Marks = {
  /** Columns whose value the database, or a late argument, will give. */
  set_by_database?: string[];
  set_later?: string[];
  /** What is added to each of these columns, with its sign. Their `after` is only what that would come to as read. */
  amounts?: Record<string, string>;
  by_cascade?: true;
  /** Rows of one group are left out together. */
  group?: string;
};

export type Change = z.output<typeof change> & Marks;
export type RowChange = Extract<Change, { kind: "row" }>;
export type FileChange = Extract<Change, { kind: "file" }>;
export type JsonChange = Extract<Change, { kind: "json" }>;
