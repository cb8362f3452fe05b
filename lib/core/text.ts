/** `order_not_yet_delivered` and `amountCents` become "Order not yet delivered" and "Amount cents". */
export function sentenceCase(identifier: string): string {
  const words = /\s/.test(identifier)
    ? identifier
    : identifier
        .replace(/(?<=[a-z\d])[A-Z](?=[a-z])/g, (letter) => ` ${letter.toLowerCase()}`)
        .replace(/[_.-]+/g, " ")
        .trim();
  return words.charAt(0).toUpperCase() + words.slice(1) || identifier;
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

/** Cuts between characters, never inside one, and shows that it did. */
export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** For columns that only serve look-ups: PostgreSQL refuses NUL, and UTF-8 cannot hold half an emoji. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll("\0", "\ufffd");
}

/** Scripts that put no spaces between words are compared character by character. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

/** In other scripts a mark makes another letter. */
const ACCENTS = /(?<=[\p{sc=Latin}\p{sc=Greek}])\p{M}+/gu;

/** The words of a text, in the form that searches compare. */
export function wordsOf(text: string): string[] {
  return (
    text
      .normalize("NFKD")
      .replace(ACCENTS, "")
      .normalize("NFC")
      .toLowerCase()
      .replace(UNSPACED, " $& ")
      .match(/[\p{L}\p{N}\p{M}]{1,60}/gu) ?? []
  );
}

/** Ids differ in every proposal, so neither their sum nor their range means anything. */
export function isIdField(name: string): boolean {
  return /(^|[_.])ids?$|[a-z]Ids?$/.test(name);
}

/** Whether a field's name says that it holds what the amounts beside it are in. */
export function isUnitField(name: string): boolean {
  return /(currency|unit)$/i.test(name);
}
