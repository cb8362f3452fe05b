import { z } from "zod";
import { oneOf, openObject } from "../core/fields";
import type { Json } from "../core/json/value";

/** What a target answers with, or posts later. */
export const targetResult = openObject({
  outcome: oneOf(["succeeded", "failed"]),
  result: z
    .custom<Json>()
    .optional()
    .transform((result) => result ?? undefined),
});
