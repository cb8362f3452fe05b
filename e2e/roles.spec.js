import { once } from "node:events";
import { createServer, request } from "node:http";
import { client } from "../lib/testing/client.js";
import { refund } from "../lib/testing/envelopes.js";
import { button, completeDialog, expect, signIn, test } from "./support/fixtures.js";
import { PASSWORD } from "./support/installation.js";
import { whileUninformed } from "./support/slow-link.js";

const ADMIN_PAGES = ["audit", "settings/members", "settings/keys", "settings/policy", "settings/workspaces"];
const statusOf = async (site, { id }) => (await site.agent.get(`/proposals/${id}`)).body.status;

test("a Viewer reads, and sees why they cannot decide", async ({ site }) => {
  const proposal = await site.agent.propose(refund());
  const page = await site.browse("viewer", proposal.url);
  await expect(page.getByText("Only Editors and Admins can decide. Your role is Viewer.")).toBeVisible();
  for (const name of ["Approve", "Reject", "Edit", "Request changes"]) await expect(button(page, name)).toBeDisabled();
  await page.keyboard.press("r");
  await expect(page.getByRole("dialog")).toBeHidden();
});

for (const role of ["viewer", "editor"]) {
  test(`the Admin pages and their data refuse the role ${role}`, async ({ site }) => {
    await site.run(["key", "create", "hidden", "--workspace", "other"]);
    const page = await site.browse(role);
    await expect(page.getByRole("link", { name: "Audit log" })).toBeHidden();
    for (const path of ADMIN_PAGES) {
      await page.goto(`${site.url}/w/default/${path}`);
      await expect(page.getByText(/^Only Admins can/)).toBeVisible();
    }
    const status = async (path, method = "GET") =>
      (await page.request.fetch(`${site.url}/api/ui/${path}`, { method })).status();
    expect([
      await status("default/events"),
      await status("default/export"),
      await status("default/replay", "POST"),
      await status("other/proposals"),
    ]).toEqual([403, 403, 403, 404]);
    expect((await page.goto(`${site.url}/w/other/proposals`)).status()).toBe(404);
  });
}

test("a demoted person's open tab cannot approve, and a removed one is signed out", async ({ site }) => {
  const proposal = await site.agent.propose(refund());
  const page = await site.browse("editor", proposal.url);
  await expect(button(page, "Approve")).toBeEnabled();
  await whileUninformed(page, async () => {
    await site.run(["user", "add", "editor@example.com", "--role", "viewer"]);
    await button(page, "Approve").click();
  });
  await expect(page.getByRole("alert").filter({ hasText: "Your role is Viewer" })).toBeVisible();
  expect(await statusOf(site, proposal)).toBe("pending");

  await site.run(["user", "remove", "editor@example.com"]);
  await page.waitForURL("**/sign-in**");
});

test("opening every link, or replaying a decision without a session or from another site, decides nothing", async ({
  site,
}) => {
  const proposal = await site.agent.propose(refund());
  const page = await site.browse("editor", proposal.url);
  const held = page.waitForRequest((sent) => sent.postData()?.includes('"approve"'));
  await page.route("**/w/**", (route) => route.request().postData()?.includes('"approve"') || route.continue());
  await button(page, "Approve").click();
  const { cookie, origin, ...headers } = await (await held).allHeaders();
  const body = (await held).postData();
  const replay = async (more) =>
    (await fetch(proposal.url, { method: "POST", headers: { ...headers, ...more }, body })).text();
  const [{ name, value }] = (await page.context().cookies()).filter((one) => one.name.startsWith("countersign"));

  for (const link of await page.getByRole("link").all()) {
    await page.request.get(new URL(await link.getAttribute("href"), site.url).href);
  }
  expect(await replay({ origin: site.url })).toContain("unauthenticated");
  await replay({ origin: "http://127.0.0.1:1", cookie: `${name}=${value}` });
  expect(await statusOf(site, proposal)).toBe("pending");
  expect(site.server.log).toContain("Aborting the action");
  site.server.log = "";
  await replay({ origin: site.url, cookie: `${name}=${value}` });
  expect(await statusOf(site, proposal)).toBe("approved");
});

test("wrong passwords are throttled, and signing out ends the session on the server", async ({ site }) => {
  const page = await site.browse("editor");
  const cookies = await page.context().cookies();
  await button(page, "Sign out").click();
  await page.waitForURL("**/sign-in**");
  await page.context().addCookies(cookies);
  expect((await page.request.get(`${site.url}/api/ui/default/overview`)).status()).toBe(401);

  for (let count = 0; count < 5; count++) {
    await Promise.all([page.waitForResponse("**/callback/**"), signIn(page, "editor@example.com", "wrong password")]);
    await expect(page.getByText("That email and password do not match.")).toBeVisible();
  }
  await signIn(page, "editor@example.com");
  await expect(page.getByText("Too many attempts. Try again in 5 minutes.")).toBeVisible();
});

test("behind a proxy on another port, links, sign-in, arrivals and approval all work", async ({
  installation,
  openPage,
}) => {
  let upstream;
  const proxy = createServer((incoming, outgoing) => {
    // Like nginx by default, it sends the upstream's own host.
    const options = { method: incoming.method, headers: { ...incoming.headers, host: new URL(upstream).host } };
    const forwarded = request(upstream + incoming.url, options, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(forwarded).on("error", () => outgoing.destroy());
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  const url = `http://127.0.0.1:${proxy.address().port}`;
  await installation.run(["user", "add", "editor@example.com", "--role", "editor", "--password-stdin"], {
    input: PASSWORD,
  });
  const agent = client(url, await installation.run(["key", "create", "bot"]));
  upstream = (await installation.serve({ env: { COUNTERSIGN_URL: `${url}/` } })).url;

  const proposal = await agent.propose(refund({ rollback: { reversible: false } }));
  expect(proposal.url).toBe(`${url}/w/default/proposals/1`);
  const page = await openPage();
  await page.goto(proposal.url);
  await signIn(page, "editor@example.com");
  await button(page, "Approve").click();
  await completeDialog(page, "Approve");
  expect((await agent.get("/proposals/1?wait=30")).body.status).toBe("approved");
  await agent.propose(refund({ summary: "A later arrival" }));
  await expect(page.getByRole("link", { name: /A later arrival/ })).toBeVisible();
  expect(page.url()).toContain(url);
  await page.close();
  proxy.close();
});
