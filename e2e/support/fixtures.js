import { test as base, expect } from "@playwright/test";
import { client } from "../../lib/testing/client.js";
import { install, PASSWORD } from "./installation.js";

export { expect };

export async function signIn(page, email, password = PASSWORD) {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Sign in" }).click();
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });

/** Presses `a` once the card has been on screen long enough to be decided. */
export async function approveByKey(page) {
  await expect(page.locator("[aria-keyshortcuts=a]")).toBeEnabled();
  await page.keyboard.press("a");
}

export const cardOf = (page, id) => page.getByRole("article", { name: `Proposal ${id}`, exact: true });
export const rowsOf = (page) => page.getByRole("list", { name: "Proposals" }).getByRole("link");

/** Oldest first. */
export async function statusesAt(api) {
  return (await api.get("/proposals?sort=oldest&limit=200")).body.items.map(({ status }) => status);
}

/** Fills the open dialog's fields by their labels, and presses its button. */
export async function completeDialog(page, submit, fields = {}) {
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries(fields)) {
    const field = dialog.getByLabel(label, { exact: true });
    await ((await field.evaluate((element) => element.tagName)) === "SELECT"
      ? field.selectOption({ label: value })
      : field.fill(value));
  }
  await button(dialog, submit).click();
  return dialog;
}

export const test = base.extend({
  async installation({}, use) {
    const installation = await install();
    await use(installation);
    await installation.remove();
  },

  /** Opens pages that fail the test if they log an error or call another host. */
  async openPage({ browser }, use) {
    const [contexts, problems] = [[], []];
    await use(async ({ mayLoseServer, ...options } = {}) => {
      contexts.push(await browser.newContext(options));
      const page = await contexts.at(-1).newPage();
      page.on("pageerror", (error) => problems.push(error.message));
      page.on("request", (request) => new URL(request.url()).hostname !== "127.0.0.1" && problems.push(request.url()));
      // The browser logs each refused request, and tests provoke those on purpose.
      page.on(
        "console",
        (message) =>
          message.type() === "error" &&
          !(mayLoseServer ? /status of 4\d\d|net::ERR/ : /status of 4\d\d/).test(message.text()) &&
          problems.push(message.text()),
      );
      return page;
    });
    for (const context of contexts) await context.close();
    expect(problems).toEqual([]);
  },

  /** A running server with an agent, and ways to add people. A name such as `editor2` gives the role. */
  async site({ installation, openPage }, use) {
    const key = await installation.run(["key", "create", "bot"]);
    const server = await installation.serve();
    const servers = [server];
    const add = async (name, ...more) => {
      await installation.run(["user", "add", `${name}@example.com`, "--role", name.replace(/\d$/, ""), ...more], {
        input: PASSWORD,
      });
      return `${name}@example.com`;
    };
    const pages = [];
    await use({
      ...installation,
      server,
      url: server.url,
      async restart(env) {
        await servers.at(-1).stop();
        servers.push(await installation.serve({ port: new URL(server.url).port, env }));
      },
      agent: client(server.url, key),
      settings: (settings) => installation.run(["settings", "apply", "-"], { input: JSON.stringify(settings) }),
      api: async (name) => client(server.url, await installation.run(["token", "create", await add(name)])),
      /** Signs in on the way to a page, as someone who follows a link does. */
      async browse(name, path = "/w/default/proposals", options = {}) {
        const [email, page] = await Promise.all([add(name, "--password-stdin"), openPage(options)]);
        pages.push(page);
        await page.goto(new URL(path, server.url).href);
        await signIn(page, email);
        await page.waitForURL("**/w/**");
        return page;
      },
    });
    for (const page of pages) await page.close();
    expect(servers.map(({ log }) => log).join("")).toBe("");
  },
});

/** A proposal that another process is about to submit. */
export async function arrived(api, id) {
  await expect
    .poll(async () => (await api.get(`/proposals/${id}`)).status, { intervals: [100], timeout: 60_000 })
    .toBe(200);
  return (await api.get(`/proposals/${id}`)).body;
}
