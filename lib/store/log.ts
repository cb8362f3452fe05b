import pino from "pino";

/** Prisma's messages quote the arguments of the failed call, which may be a payload. Its last line does not. */
function describeError(error: unknown) {
  if (!(error instanceof Error)) return { type: typeof error };
  return {
    type: error.name,
    code: "code" in error ? error.code : undefined,
    message: error.message.trim().split("\n").at(-1)?.slice(0, 300),
    stack: error.stack
      ?.split("\n")
      .filter((line) => /^\s+at /.test(line))
      .join("\n"),
  };
}

export const log = pino({ serializers: { err: describeError } }, process.stderr);
