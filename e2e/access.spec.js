import { readFileSync } from "node:fs";
import { join } from "node:path";
import { refund } from "../lib/testing/envelopes.js";
import { expect, signIn, test } from "./support/fixtures.js";
import { PASSWORD, ROOT } from "./support/installation.js";

const [EVERYONE, DECIDERS, ADMINS] = [["viewer", "editor", "admin"], ["editor", "admin"], ["admin"]];
const all = (page, names, roles) => names.split(" ").map((name) => [`${page}#${name}`, roles]);

const ACTIONS = Object.fromEntries([
  ...all("proposals", "decide chooseRows revise resolve withdraw comment recheck execute undo bulk", DECIDERS),
  ...all("proposals", "noteSeen", EVERYONE),
  ...all("files", "edit restore", DECIDERS),
  ...all("settings/account", "changePassword endSession setMail", EVERYONE),
  ...all("settings/tokens", "create revoke", EVERYONE),
  ...all("settings/deliveries", "test resend", ADMINS),
  ...all("settings/keys", "create rotate revoke", ADMINS),
  ...all("settings/members", "invite cancel setRole remove reset", ADMINS),
  ...all("settings/policy", "save addRule addSuggestion", ADMINS),
  ...all("insights", "dismiss", ADMINS),
  ...all("settings/workspaces", "create rename", ADMINS),
]);

const READS = Object.fromEntries([
  ...all("GET", "overview proposals proposals/1 proposals/1/status proposals/1/why", EVERYONE),
  ...all("POST", "proposals/1/why bulk", DECIDERS),
  ...all("GET", "events export deliveries", ADMINS),
  ...all("POST", "replay", ADMINS),
]);

const built = (file) => JSON.parse(readFileSync(join(ROOT, ".next", file), "utf8"));

test("every server action and every read of the pages, against every role, nobody, and another workspace", async ({
  site,
  openPage,
}) => {
  await site.agent.propose(refund());
  await site.run(
    ["user", "add", "outsider@example.com", "--role", "admin", "--password-stdin", "--workspace", "elsewhere"],
    { input: PASSWORD },
  );
  const pages = { nobody: await openPage(), outsider: await openPage() };
  await pages.outsider.goto(`${site.url}/sign-in`);
  await signIn(pages.outsider, "outsider@example.com");
  await pages.outsider.waitForURL("**/w/elsewhere/**");
  for (const role of EVERYONE) pages[role] = await site.browse(role);

  async function admitted(send) {
    const callers = [];
    for (const [caller, { request }] of Object.entries(pages)) {
      const response = await send(request);
      const text = await response.text();
      expect([response.status() < 500, text.includes('"code":"internal"')]).toEqual([true, false]);
      if (!/"code":"(forbidden|unauthenticated)"|No such workspace/.test(text)) callers.push(caller);
    }
    return callers;
  }

  const actions = Object.entries(built("server/server-reference-manifest.json").node).flatMap(
    ([id, { filename, exportedName }]) => {
      const page = /^app\/w\/\[workspace\]\/(.+)\/actions\.ts$/.exec(filename)?.[1];
      return page ? { id, page, name: `${page}#${exportedName}` } : [];
    },
  );
  expect(actions.map(({ name }) => name).sort()).toEqual(Object.keys(ACTIONS).sort());
  for (const { id, page, name } of actions) {
    const call = {
      headers: { "next-action": id, origin: site.url, "content-type": "text/plain" },
      data: JSON.stringify(["default", { id: 1 }]),
    };
    expect(await admitted((request) => request.post(`${site.url}/w/default/${page}`, call)), name).toEqual(
      ACTIONS[name],
    );
  }

  const routes = Object.values(built("app-path-routes-manifest.json")).flatMap(
    (path) => /^\/api\/ui\/\[workspace\]\/(.+)/.exec(path)?.[1].replace("[id]", "1") ?? [],
  );
  expect([...new Set(Object.keys(READS).map((read) => read.split("#")[1]))].sort()).toEqual(routes.sort());
  for (const [read, roles] of Object.entries(READS)) {
    const [method, path] = read.split("#");
    expect(
      await admitted((request) =>
        request.fetch(`${site.url}/api/ui/default/${path}`, { method, data: method === "POST" ? "{}" : undefined }),
      ),
      read,
    ).toEqual(roles);
  }
});
