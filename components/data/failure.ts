import type { Issue } from "@/lib/core/refusal";

/** A refusal as the browser got it, or a request that got no answer. */
export class Failure extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly issues: Issue[] = [],
  ) {
    super(message);
  }
}

export function unreachable(): never {
  throw new Failure("unreachable", "The server cannot be reached. Check your connection and try again.");
}

export async function failureOf(response: Response): Promise<Failure> {
  const { code, message, issues } = await response.json().catch(unreachable);
  return new Failure(code, message, issues);
}
