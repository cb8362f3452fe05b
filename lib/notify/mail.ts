import { SECOND } from "../core/time";
import type { Digest } from "./digest";
import { digestSender } from "./notices";

const TIMEOUT = 5 * SECOND;

function textOf({ items, more, workspace }: Digest): string {
  return [
    ...items.map(({ title, about, url }) => `${title}\n${about}\n${url}`),
    ...(more > 0 ? [`And ${more.toLocaleString("en")} more:\n${workspace.url}/proposals`] : []),
    `-- \nYou can decide these in ${workspace.name}. To turn these mails off:\n${workspace.url}/settings/account\n`,
  ].join("\n\n");
}

export const sendMail = digestSender(async ({ store, receiver }, digest) => {
  const { mail } = store.config;
  if (!mail) return "This node has no COUNTERSIGN_SMTP_URL.";
  // An alias, because next-auth would hold the plain name to an old major version.
  const { createTransport } = await import("nodemailer-11");
  const transport = createTransport({
    url: mail.url,
    connectionTimeout: TIMEOUT,
    greetingTimeout: TIMEOUT,
    socketTimeout: 2 * TIMEOUT,
  });
  try {
    await transport.sendMail({
      from: mail.from,
      to: { name: "", address: receiver },
      subject: `[${digest.workspace.name}] ${digest.headline}`,
      text: textOf(digest),
      headers: { "Auto-Submitted": "auto-generated" },
    });
    return null;
  } catch (error) {
    // Its message may quote the server's address or its user.
    const { code, responseCode } = Object(error);
    return `The mail server did not take it (${[code, responseCode].filter(Boolean).join(" ")}).`;
  } finally {
    transport.close();
  }
});
