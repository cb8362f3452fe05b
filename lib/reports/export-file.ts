import { createReadStream } from "node:fs";
import { open } from "node:fs/promises";
import { createInterface } from "node:readline";
import { z } from "zod";
import { parseStored } from "../core/json/parse";
import { canonicalJson } from "../core/json/stringify";
import { isObject, type Json } from "../core/json/value";
import { Refusal } from "../core/refusal";
import { type Link, tampered } from "./chain-check";
import { type Checkpoint, checkpointSchema } from "./signing";

/** More than any checkpoint takes. */
const TAIL_BYTES = 16_384;

const eventLine = z.object({
  seq: z.number(),
  prev: z.string().nullable(),
  hash: z.string(),
  data: z.object({ hash: z.string().optional(), content_hash: z.string().optional() }),
});

export interface EventLine extends Link {
  /** Each piece of content on the line, beside the hash that the event gives for it. */
  contents: [text: string, hash: string | undefined][];
}

function tryParse(line: string): Json | undefined {
  try {
    return parseStored(line);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

export async function readCheckpoint(path: string): Promise<Checkpoint> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const { buffer, bytesRead } = await file.read(
      Buffer.alloc(TAIL_BYTES),
      0,
      TAIL_BYTES,
      Math.max(0, size - TAIL_BYTES),
    );
    const lastLine = buffer.toString("utf8", 0, bytesRead).trim().split("\n").at(-1) ?? "";
    const checkpoint = checkpointSchema.safeParse(tryParse(lastLine));
    if (checkpoint.success) return checkpoint.data;
    throw tampered(`${path} does not end in a checkpoint: it was cut short, or it is not a JSONL export in UTF-8.`);
  } finally {
    await file.close();
  }
}

/** Every line before the checkpoint. Line endings, blank lines and a byte order mark make no difference. */
export async function* eventLines(path: string): AsyncGenerator<string> {
  let held: string | undefined;
  for await (const line of createInterface({ input: createReadStream(path), crlfDelay: Number.POSITIVE_INFINITY })) {
    const text = line.trim();
    if (text === "") continue;
    if (held !== undefined) yield held;
    held = text;
  }
}

export function parseEventLine(line: string): EventLine | undefined {
  const json = tryParse(line);
  const fields = eventLine.safeParse(json);
  if (!isObject(json) || !fields.success) return undefined;
  const { hash: _hash, outcome: _outcome, content, attachment, ...event } = json;
  const { data, ...link } = fields.data;
  const contents: EventLine["contents"] = [];
  if (content !== undefined) contents.push([canonicalJson(content), data.hash]);
  if (attachment !== undefined) contents.push([canonicalJson(attachment), data.content_hash]);
  return { ...link, text: canonicalJson(event), contents };
}
