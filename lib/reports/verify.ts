import { createHash } from "node:crypto";
import { sha256 } from "../core/digest";
import { Refusal } from "../core/refusal";
import { altered, ChainCheck, tampered } from "./chain-check";
import { eventLines, parseEventLine, readCheckpoint } from "./export-file";
import { signatureHolds } from "./signing";

export interface Mark {
  seq: number;
  hash: string | null;
}

/** A log, or a range of one, that has been found whole. */
export interface Verified {
  workspace: string;
  count: number;
  head: Mark;
  /** The hashes that it vouches for, in order. */
  marks(): AsyncGenerator<Mark>;
}

/** Checks an export with nothing but the file. With no `trustedKey`, anyone could have signed it. */
export async function verifyExport(
  path: string,
  trustedKey: string | undefined,
): Promise<Verified & { publicKey: string }> {
  const checkpoint = await readCheckpoint(path);
  if (!signatureHolds(checkpoint)) {
    throw tampered(`The checkpoint of ${path} was altered: its signature does not hold.`);
  }
  if (trustedKey !== undefined && checkpoint.public_key !== trustedKey) {
    throw tampered(
      `${path} was signed with another key. If it is from another installation, pass that one's --public-key.`,
    );
  }

  const chain = new ChainCheck(checkpoint.first_seq ?? 1, checkpoint.contiguous);
  const digest = createHash("sha256");
  for await (const line of eventLines(path)) {
    digest.update(`${line}\n`);
    const event = parseEventLine(line);
    if (!event) throw altered(chain.expectedSeq, "its line is no longer an event");
    if (chain.add(event) && event.contents.some(([text, hash]) => sha256(text) !== hash)) {
      throw altered(event.seq, "its content no longer matches the hash that it gives");
    }
  }
  chain.finish({ seq: checkpoint.last_seq, hash: checkpoint.last_hash });
  if (chain.count !== checkpoint.count) {
    throw tampered(`Events were dropped or added: ${checkpoint.count} were signed, and ${chain.count} are here.`);
  }
  if (`sha256:${digest.digest("hex")}` !== checkpoint.digest) {
    throw tampered(`${path} was altered: its lines are not the ones that were signed.`);
  }

  const head = { seq: checkpoint.head_seq, hash: checkpoint.head_hash };
  async function* marks(): AsyncGenerator<Mark> {
    for await (const line of eventLines(path)) {
      const { seq, prev, hash } = JSON.parse(line);
      if (seq === checkpoint.first_seq && prev) yield { seq: seq - 1, hash: prev };
      yield { seq, hash };
    }
    if (head.seq !== checkpoint.last_seq) yield head;
  }
  return { workspace: checkpoint.workspace, count: chain.count, head, marks, publicKey: checkpoint.public_key };
}

/** Whoever can write the database can rewrite a whole chain, but not an export that someone else keeps. */
export async function requireContinuation(later: Verified, earlier: Verified): Promise<void> {
  if (later.workspace !== earlier.workspace) {
    throw new Refusal("invalid", `The earlier export is of workspace ${earlier.workspace}, not ${later.workspace}.`);
  }
  let shared = 0;
  const laterMarks = later.marks();
  let current = await laterMarks.next();
  for await (const mark of earlier.marks()) {
    while (!current.done && current.value.seq < mark.seq) current = await laterMarks.next();
    if (current.done || current.value.seq !== mark.seq) continue;
    if (current.value.hash !== mark.hash) {
      throw altered(mark.seq, "it, or one before it, differs from the earlier export");
    }
    shared += 1;
  }
  await laterMarks.return(undefined);

  if (later.head.seq < earlier.head.seq) {
    throw tampered(
      `Event ${later.head.seq + 1} was dropped: the log has been shortened from ${earlier.head.seq} events to ${later.head.seq}.`,
    );
  }
  if (shared === 0) {
    throw new Refusal(
      "invalid",
      "The two exports share no event, so one cannot vouch for the other. Export a range that overlaps.",
    );
  }
}
