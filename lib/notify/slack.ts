import { httpUrl } from "../core/fields";
import { SECOND } from "../core/time";
import { post, problemWith } from "../outbound/client";
import { openSecret } from "../workspace/secrets";
import type { Digest } from "./digest";
import { digestSender } from "./notices";

const TIMEOUT = 10 * SECOND;

/** Slack reads these three as markup, which is how a title could link elsewhere or ping a channel. */
function escapeMarkup(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function messageOf({ headline, items, more, workspace }: Digest) {
  const plain = (text: string) => ({ type: "plain_text", text: escapeMarkup(text), emoji: false });
  const link = (url: string, label: string) => ({
    type: "mrkdwn",
    text: `<${url}|${escapeMarkup(label)}>`,
    verbatim: true,
  });
  return {
    text: escapeMarkup(headline),
    mrkdwn: false,
    unfurl_links: false,
    blocks: [
      ...items.flatMap(({ title, about, url }) => [
        { type: "section", text: plain(title) },
        { type: "context", elements: [plain(about), link(url, "Open in Countersign")] },
      ]),
      ...(more > 0
        ? [{ type: "section", text: link(`${workspace.url}/proposals`, `And ${more.toLocaleString("en")} more`) }]
        : []),
    ],
  };
}

export const sendSlack = digestSender(async ({ store, snapshot }, digest) => {
  const { slack } = snapshot.policy;
  if (!slack) return "Slack is no longer in the settings.";
  const { data: url } = httpUrl.safeParse(openSecret(store, snapshot, slack));
  if (!url) return `Secret ${slack} must be set to the address of a Slack incoming webhook.`;
  return problemWith(
    await post(store, { url, headers: {}, body: JSON.stringify(messageOf(digest)), timeout: TIMEOUT }),
  );
});
