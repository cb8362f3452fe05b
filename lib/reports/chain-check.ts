import { sha256 } from "../core/digest";
import { Refusal } from "../core/refusal";

/** An event as a verifier sees it, from the store or from a file. */
export interface Link {
  seq: number;
  prev: string | null;
  hash: string;
  /** What `hash` should be the hash of. */
  text: string;
}

export function tampered(message: string): Refusal {
  return new Refusal("conflict", message);
}

export function altered(seq: number, how: string): Refusal {
  return tampered(`Event ${seq} was altered: ${how}.`);
}

/** Walks a range of chain, and names the first event that is not as it was written. */
export class ChainCheck {
  count = 0;
  private last: Link | undefined;
  /** An event that did not come when it should have. Whether it comes later tells "dropped" from "reordered". */
  private missing: number | undefined;

  constructor(
    private readonly firstSeq: number,
    private readonly contiguous = true,
  ) {}

  get expectedSeq(): number {
    return this.last ? this.last.seq + 1 : this.firstSeq;
  }

  /** Says whether the event is sound and in its place, so that its content is worth checking. */
  add(link: Link): boolean {
    if (this.missing !== undefined) {
      if (link.seq === this.missing) throw tampered(`Event ${link.seq} was reordered: it comes after later events.`);
      return false;
    }
    const expected = this.expectedSeq;
    if (sha256(link.text) !== link.hash) {
      throw altered(this.contiguous ? expected : link.seq, "it no longer matches its hash");
    }
    if (link.seq < expected) {
      throw tampered(`Event ${link.seq} was reordered or repeated: it comes where ${expected} should be.`);
    }
    if (link.seq > expected && this.contiguous) {
      this.missing = expected;
      return false;
    }
    if (this.last && link.seq === expected && link.prev !== this.last.hash) {
      throw altered(this.last.seq, `event ${link.seq} was not written after this version of it`);
    }
    this.last = link;
    this.count += 1;
    return true;
  }

  finish(end: { seq: number | null; hash: string | null }): void {
    const lastSeq = this.last?.seq ?? 0;
    if (this.missing !== undefined) throw tampered(`Event ${this.missing} was dropped.`);
    if (lastSeq < (end.seq ?? 0)) {
      throw tampered(
        `Event ${this.contiguous ? this.expectedSeq : end.seq} was dropped: the log should end at ${end.seq}.`,
      );
    }
    if (lastSeq > (end.seq ?? 0)) throw tampered(`Event ${(end.seq ?? 0) + 1} was added after the end of the log.`);
    if (this.last && this.last.hash !== end.hash) throw altered(lastSeq, "the log should end in another hash");
  }
}
