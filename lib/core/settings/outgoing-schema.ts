import { z } from "zod";
import { eventPattern, typesNamed } from "../event-pattern";
import { closedObject, expecting, httpUrl } from "../fields";
import { secretName } from "./target-schema";

export const webhookSchema = closedObject({
  url: httpUrl,
  secret: secretName,
  events: z
    .array(eventPattern, expecting('a list of event types, such as ["proposal.*"]'))
    .transform((patterns) => patterns.flatMap(typesNamed))
    .optional(),
});

export const callbackSchema = closedObject({ prefix: httpUrl, secret: secretName });

export const slackSchema = closedObject({ secret: secretName });

export type WebhookSettings = z.output<typeof webhookSchema>;
export type CallbackSettings = z.output<typeof callbackSchema>;
