import { noSuchProposal } from "./guards";

/** A proposal's number, or its handle. */
export type Reference = number | string;

export function numberIn(text: string): number | undefined {
  const digits = /^(?:wrp:\/\/|#)?([1-9]\d{0,8})$/i.exec(text.trim())?.[1];
  return digits ? Number(digits) : undefined;
}

export function idOf(reference: Reference): number {
  const id = numberIn(String(reference));
  if (id === undefined) throw noSuchProposal();
  return id;
}
