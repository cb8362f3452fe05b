import { createReadStream, createWriteStream, renameSync, rmSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import split from "split2";
import { z } from "zod";
import { Refusal } from "../../core/refusal";
import type { Chunk } from "./raw-database";

const headerSchema = z.object({
  type: z.literal("countersign-backup"),
  format: z.int().positive(),
  takenAt: z.int(),
  secretCheck: z.string(),
  /** Only one that was generated, which its operator has nowhere else. */
  secret: z.string().optional(),
});

export type BackupHeader = z.output<typeof headerSchema>;

/** Gzipped JSON lines: the header, then chunks. It takes its name only once it is whole and on disk. */
export async function writeBackup(file: string, header: BackupHeader, chunks: AsyncIterable<Chunk>): Promise<void> {
  async function* lines() {
    yield `${JSON.stringify(header)}\n`;
    for await (const chunk of chunks) yield `${JSON.stringify(chunk)}\n`;
  }
  const draft = `${file}.${process.pid}.partial`;
  try {
    await pipeline(
      lines(),
      createGzip({ level: 1 }),
      createWriteStream(draft, { flags: "wx", mode: 0o600, flush: true }),
    );
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** A file that was cut short or damaged fails gzip's own check, at the latest after its last chunk. */
async function* valuesIn(file: string): AsyncGenerator<unknown> {
  // Node's own line reader would read a thousand chunks ahead.
  const lines = split();
  // Its failure reaches the reader through `lines`.
  pipeline(createReadStream(file), createGunzip({ chunkSize: 2 ** 20 }), lines).catch(() => {});
  try {
    for await (const line of lines) yield JSON.parse(line);
  } catch (error) {
    if (error instanceof Error && "syscall" in error) throw error;
    throw new Refusal("invalid", `${file} is not a whole Countersign backup. Nothing was changed.`);
  }
}

export async function readBackup(file: string) {
  const values = valuesIn(file);
  const { data: header } = headerSchema.safeParse((await values.next()).value);
  await values.return(undefined);
  if (!header) throw new Refusal("invalid", `${file} is not a Countersign backup.`);

  async function* chunks(): AsyncGenerator<Chunk> {
    for await (const value of valuesIn(file)) {
      if ("table" in Object(value)) yield value as Chunk;
    }
  }
  return { header, chunks: chunks() };
}
