import { randomUUID } from "node:crypto";
import { z } from "zod";
import { condition } from "../../core/envelope/schema";
import { optional, text } from "../../core/fields";
import { spliceJson } from "../../core/json/stringify";
import type { Finding } from "../../core/lifecycle/finding";
import type { HttpSource } from "../../core/settings/settings";
import { shorten } from "../../core/text";
import { objectIn, problemWith } from "../../outbound/client";
import { postSigned } from "../../outbound/signed";
import type { Store } from "../../store/store";
import { namedSecret } from "../../workspace/secrets";
import type { Snapshot } from "../../workspace/snapshot";

const answerSchema = z.object({
  rechecks: z.array(z.object({ condition, passed: z.boolean(), detail: optional(text) })),
});

interface Question {
  source: string;
  settings: HttpSource;
  conditions: string[];
  /** As the API shows it, as JSON text. */
  proposal: string;
}

/** Only a plain `true` for a condition passes it. Whatever else happens, its finding says so. */
export async function askOverHttp(store: Store, snapshot: Snapshot, question: Question): Promise<Finding[]> {
  const { source, settings, conditions, proposal } = question;
  const reply = await postSigned(store, {
    id: randomUUID(),
    url: settings.url,
    secret: namedSecret(store, snapshot, settings.secret),
    body: spliceJson(JSON.stringify({ type: "proposal.recheck", conditions }), { proposal }),
    timeout: settings.timeout,
  });
  const { data } = answerSchema.safeParse(objectIn(reply));
  const problem = problemWith(reply) ?? (data ? null : "Its answer is not {rechecks: [{condition, passed}]}.");

  return conditions.map((asked) => {
    const answers = problem ? [] : (data?.rechecks.filter((one) => one.condition === asked) ?? []);
    const answer = answers.find(({ passed }) => !passed) ?? answers[0];
    const detail = answer ? answer.detail : `Source ${source} did not answer. ${problem ?? "It left this one out."}`;
    return { condition: asked, source, passed: answer?.passed ?? null, detail: detail ? shorten(detail, 1_000) : null };
  });
}
