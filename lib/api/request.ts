import { parseJson } from "../core/json/parse";
import type { Json } from "../core/json/value";
import { LIMITS } from "../core/limits";
import { Refusal } from "../core/refusal";

const utf8 = new TextDecoder("utf-8", { fatal: true });

export async function readText(request: Request): Promise<string> {
  const tooLarge = () => new Refusal("too_large", "A request body may be at most 8 MB.");
  if (Number(request.headers.get("content-length")) > LIMITS.bodyBytes) throw tooLarge();
  // The server stops reading a body of unstated length at the same limit.
  const bytes = await request.arrayBuffer().catch((error) => {
    throw error?.status === 413 ? tooLarge() : new Refusal("invalid_json", "The body ended early.");
  });
  try {
    return utf8.decode(bytes);
  } catch {
    throw new Refusal("invalid_json", "The body is not UTF-8. Encode the JSON as UTF-8.");
  }
}

/** An empty body is an empty object, since some calls need no fields. */
export async function readJson(request: Request): Promise<Json> {
  const text = await readText(request);
  return text.trim() === "" ? {} : parseJson(text);
}

/** A repeated parameter reads as a list with commas, so none of its values is silently lost. */
export function readQuery(request: Request): Record<string, string> {
  const { searchParams } = new URL(request.url);
  return Object.fromEntries([...searchParams.keys()].map((name) => [name, searchParams.getAll(name).join(",")]));
}

/** Node hands over header bytes as Latin-1; clients send UTF-8. */
export function readHeader(request: Request, name: string): string | null {
  const value = request.headers.get(name);
  return value ? Buffer.from(value, "latin1").toString() : null;
}

/** The header's standard form is a quoted string; most clients leave the quotes off. */
export function readIdempotencyKey(request: Request): string | undefined {
  return readHeader(request, "idempotency-key")?.replace(/^"(.*)"$/, "$1") || undefined;
}

export function readBearer(request: Request): string | undefined {
  return /^Bearer\s+(\S+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
}
