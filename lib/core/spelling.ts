// How loosely written values are read. Stored envelopes are read through these too, so a change needs a new format.

const GO_ZERO_TIME = /^0001-01-01T00:00:00(\.0+)?(Z|\+00:00)$/;

/** What other languages send for "not set". */
export function isBlank(value: unknown): boolean {
  return value == null || (typeof value === "string" && (value.trim() === "" || GO_ZERO_TIME.test(value)));
}

/** Python sends 42.0 for 42, and it must be the same id. */
export function numberAsId(number: string): string {
  return Number.isSafeInteger(Number(number)) ? String(Number(number)) : number.replace(/\.0+$/, "");
}

/** Words are compared without regard to case or to full-width forms. */
export function foldWord(text: string): string {
  return text.trim().normalize("NFKC").toLowerCase();
}
