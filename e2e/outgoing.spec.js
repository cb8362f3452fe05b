import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { client } from "../lib/testing/client.js";
import { refund } from "../lib/testing/envelopes.js";
import { SIGNING_SECRET, startMailServer, startReceiver } from "../lib/testing/receiver.js";
import { button, expect, signIn, test } from "./support/fixtures.js";
import { PASSWORD } from "./support/installation.js";

test("a workflow reports with its token, a kill mid-delivery loses no webhook, and mail links decide nothing", async ({
  installation,
  openPage,
}) => {
  const [receiver, mail] = [await startReceiver(), await startMailServer()];
  const env = { COUNTERSIGN_ALLOWED_HOSTS: receiver.host, ...mail.env };
  const settings = {
    targets: { stripe: { kind: "http", url: `${receiver.url}/run`, secret: "SIGNING" } },
    webhooks: { archive: { url: `${receiver.url}/log`, secret: "SIGNING", events: ["proposal.executed"] } },
  };
  await installation.run(["user", "add", "admin@example.com", "--role", "admin", "--password-stdin"], {
    input: PASSWORD,
  });
  const [key] = await Promise.all([
    installation.run(["key", "create", "bot"]),
    installation.run(["secret", "set", "SIGNING"], { input: `${SIGNING_SECRET}\n` }),
    installation.run(["settings", "apply", "-"], { input: JSON.stringify(settings) }),
  ]);
  const callsTo = (path) => receiver.calls.filter((call) => call.path === path);
  receiver.answer = ({ path }) => (path === "/run" ? [200, { message: "Workflow was started" }] : undefined);

  const first = await installation.serve({ env });
  await client(first.url, key).propose(refund());
  await expect.poll(() => mail.to("admin")).toHaveLength(1);
  const links = mail.to("admin")[0].text.match(/http:\S+/g);
  for (const link of links) await fetch(link);

  const page = await openPage();
  await page.goto(links[0]);
  await signIn(page, "admin@example.com");
  await button(page, "Approve and run").click();
  await expect(page.getByRole("article")).toContainText("Target stripe took the call");
  await page.goto("about:blank");
  const { result_url: url, result_token: token } = callsTo("/run")[0].verify();
  const report = (bearer) =>
    fetch(url, { method: "POST", headers: { authorization: `Bearer ${bearer}` }, body: '{"outcome":"succeeded"}' });
  expect((await report(key)).status).toBe(401);
  expect(await (await report(token)).json()).toEqual({ id: 1, status: "executed" });

  await expect.poll(() => callsTo("/log")).toHaveLength(1);
  await first.stop("SIGKILL");
  receiver.answer = () => 200;
  const second = await installation.serve({ env });
  await page.goto(`${second.url}/w/default/settings/deliveries`);
  // This also ends the dead node's hold on the webhook, which would otherwise last 20 seconds.
  await button(page, "Send a test").click();
  await expect(page.getByRole("row", { name: /proposal.executed #1.*Delivered/ })).toBeVisible();
  await expect(page.getByRole("row", { name: /webhook.tested.*Delivered/ })).toBeVisible();
  const [cutOff, repeated] = callsTo("/log");
  expect([repeated.headers["webhook-id"], repeated.verify()]).toEqual([cutOff.headers["webhook-id"], cutOff.body]);

  await page.goto(`${second.url}/w/default/settings/account`);
  await button(page, "Turn mail off").click();
  await expect(button(page, "Turn mail on")).toBeVisible();
  expect(first.log + second.log).toBe("");
  await Promise.all([page.close(), receiver.close(), mail.close()]);
});

test("a node that is told to stop, even twice, finishes an execution whose caller has gone", async ({
  installation,
}) => {
  const receiver = await startReceiver();
  receiver.answer = () => undefined;
  const settings = {
    targets: { stripe: { kind: "http", url: receiver.url, secret: "SIGNING", commit: "manual" } },
    rules: [{ name: "all", target: "stripe", operation: "refund", outcome: "allow" }],
  };
  const key = await installation.run(["key", "create", "bot"]);
  await installation.run(["secret", "set", "SIGNING"], { input: SIGNING_SECRET });
  await installation.run(["settings", "apply", "-"], { input: JSON.stringify(settings) });
  const server = await installation.serve({ env: { COUNTERSIGN_ALLOWED_HOSTS: receiver.host } });
  const { id, hash } = await client(server.url, key).propose(refund());

  const headers = { authorization: `Bearer ${key}` };
  const call = request(`${server.url}/api/v1/proposals/${id}/execute`, { method: "POST", headers });
  call.on("error", () => {}).end(JSON.stringify({ hash }));
  await expect.poll(() => receiver.calls).toHaveLength(1);
  call.destroy();
  const stopped = server.stop();
  await expect.poll(() => fetch(server.url).then(Boolean, () => false)).toBe(false);
  server.stop();
  // Long enough for a node that does not wait to have gone.
  await sleep(500);
  receiver.calls[0].response.end('{"outcome":"succeeded"}');

  expect(await stopped).toEqual([0, null]);
  expect(await installation.sql('SELECT "status" FROM "Proposal"')).toEqual([{ status: "executed" }]);
  await receiver.close();
});
