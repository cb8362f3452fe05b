import { z } from "zod";
import { duration, expecting, httpUrl } from "../../core/fields";
import { commitMode, secretName, targetSchema, timeout } from "../../core/settings/fields";
import { MINUTE, SECOND } from "../../core/time";

export const httpSettings = targetSchema("http", {
  url: httpUrl,
  secret: secretName,
  idempotent: z.boolean(expecting("true or false")).default(false),
  commit: commitMode,
  timeout: timeout.default(30 * SECOND),
  lease: duration.default(5 * MINUTE),
});

export type HttpSettings = z.output<typeof httpSettings>;
