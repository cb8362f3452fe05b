import { LIMITS } from "../limits";
import { Refusal, type RefusalCode, refuseField } from "../refusal";
import { formatPath, type Json, type JsonObject, numberAsWritten, setField } from "./value";

const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const NOT_FINITE = /-?(?:NaN|Infinity)/y;
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids them unescaped in a string
const PLAIN_STRING = /"[^"\\\u0000-\u001f]*"/y;

/**
 * Parses JSON without changing any value. `JSON.parse` rounds numbers and keeps the last of two equal
 * keys, so a reviewer and an executor could read different things from one text.
 */
export function parseJson(text: string, maxDepth: number = LIMITS.depth): Json {
  if (text.trim() === "") throw new Refusal("invalid_json", "The body is empty. Send a JSON object.");
  return new Parser(text, maxDepth).document();
}

/** For text that the server wrote. It wraps and nests what it is sent, so the limit on input does not apply. */
export function parseStored(text: string): Json {
  return parseJson(text, 4 * LIMITS.depth);
}

class Parser {
  private at = 0;
  private readonly path: (string | number)[] = [];

  constructor(
    private readonly text: string,
    private readonly maxDepth: number,
  ) {}

  document(): Json {
    const value = this.value();
    if (this.peek() !== undefined) this.expected("the end of the document");
    return value;
  }

  private value(): Json {
    switch (this.peek()) {
      case '"':
        return this.string();
      case "{":
        return this.object();
      case "[":
        return this.array();
      case "t":
        return this.literal("true", true);
      case "f":
        return this.literal("false", false);
      case "n":
        return this.literal("null", null);
      default:
        return this.number();
    }
  }

  private object(): JsonObject {
    const object: JsonObject = {};
    if (this.open("}")) return object;
    do {
      if (this.peek() !== '"') this.expected("a key in double quotes");
      const key = this.string();
      this.path.push(key);
      if (Object.hasOwn(object, key)) this.fail("This key is repeated in its object. Send it once.");
      if (!this.take(":")) this.expected('":"');
      setField(object, key, this.value());
      this.path.pop();
    } while (this.take(","));
    if (!this.take("}")) this.expected('"," or "}"');
    return object;
  }

  private array(): Json[] {
    const array: Json[] = [];
    if (this.open("]")) return array;
    do {
      this.path.push(array.length);
      array.push(this.value());
      this.path.pop();
    } while (this.take(","));
    if (!this.take("]")) this.expected('"," or "]"');
    return array;
  }

  /** Enters an object or array, and says whether it is empty. */
  private open(closer: string): boolean {
    if (this.path.length >= this.maxDepth) this.fail(`Nested more than ${this.maxDepth} deep.`, "too_large");
    this.at++;
    return this.take(closer);
  }

  private string(): string {
    const start = this.at;
    if (this.skip(PLAIN_STRING)) return this.text.slice(start + 1, this.at - 1);
    let end = start;
    do {
      end = this.text.indexOf('"', end + 1);
      if (end < 0) this.expected("a string with a closing quote");
    } while (this.isEscaped(end));
    try {
      const value: string = JSON.parse(this.text.slice(start, end + 1));
      this.at = end + 1;
      return value;
    } catch {
      return this.fail("This string has a bad escape or a raw control character. Write a line break as \\n.");
    }
  }

  private isEscaped(index: number): boolean {
    let backslashes = 0;
    while (this.text[index - 1 - backslashes] === "\\") backslashes++;
    return backslashes % 2 === 1;
  }

  private number(): Json {
    const start = this.at;
    if (this.skip(NUMBER)) return numberAsWritten(this.text.slice(start, this.at));
    if (this.skip(NOT_FINITE)) this.fail(`${this.text.slice(start, this.at)} is not JSON. Send null or a string.`);
    return this.expected("a value");
  }

  private literal(word: string, value: Json): Json {
    if (!this.text.startsWith(word, this.at)) this.expected("a value");
    this.at += word.length;
    return value;
  }

  private skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text)) return false;
    this.at = pattern.lastIndex;
    return true;
  }

  private take(character: string): boolean {
    if (this.peek() !== character) return false;
    this.at++;
    return true;
  }

  private peek(): string | undefined {
    let next = this.text[this.at];
    while (next === " " || next === "\n" || next === "\r" || next === "\t") next = this.text[++this.at];
    return next;
  }

  private expected(what: string): never {
    const before = this.text.slice(0, this.at);
    const column = this.at - before.lastIndexOf("\n");
    return this.fail(`Not valid JSON: expected ${what} at line ${before.split("\n").length}, column ${column}.`);
  }

  private fail(message: string, code: RefusalCode = "invalid_json"): never {
    throw refuseField(formatPath(this.path).slice(0, 500), message, code);
  }
}
