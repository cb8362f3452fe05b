import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { button, expect, test } from "./support/fixtures.js";
import { PASSWORD, ROOT } from "./support/installation.js";

const oneSentence = (pattern) => ({
  code: 1,
  stdout: "",
  stderr: expect.stringMatching(new RegExp(`^[^\\n]*${pattern}[^\\n]*\\.\\n$`)),
});

test("a taken port, an unwritable folder and a newer database each get one sentence", async ({ installation }) => {
  const { port } = new URL((await installation.serve()).url);
  expect(await installation.attempt(["serve", "--port", port])).toEqual(oneSentence(`Port ${port} is already in use`));

  const file = join(installation.folder, "a-file");
  writeFileSync(file, "");
  expect(await installation.attempt(["serve"], { env: { COUNTERSIGN_DATA: join(file, "data") } })).toEqual(
    oneSentence("Cannot write to"),
  );

  await installation.sql('INSERT INTO "Migration" ("version") VALUES (999)');
  expect(await installation.attempt(["serve"])).toEqual(oneSentence("written by a newer Countersign"));
});

test("only the printed link claims the instance, and only once", async ({ installation, openPage }) => {
  const server = await installation.serve();
  const link = server.output.match(/http\S+setup\S+/)[0];
  const [owner, late] = [await openPage(), await openPage()];
  async function claim(page, email) {
    await page.getByLabel("Email").fill(email);
    await page.getByLabel("Password").fill(PASSWORD);
    await page.getByLabel("Add a sample workspace").check();
    await button(page, "Create the Admin").click();
  }

  await late.goto(server.url);
  await expect(late.getByText("This server has no Admin yet")).toBeVisible();
  await late.goto(`${server.url}/setup?token=guess`);
  await expect(late.getByRole("heading")).toHaveText("This is not the set-up link");

  await late.goto(link);
  const guessToken = (route) =>
    route.continue({ postData: route.request().postData()?.replace(link.slice(-8), "00000000") });
  await late.route("**/setup*", guessToken, { times: 1 });
  await claim(late, "guesser@example.com");
  await expect(late.getByText("Open the set-up link")).toBeVisible();

  await owner.goto(link);
  await claim(owner, "owner@example.com");
  await expect(owner).toHaveURL(/\/w\/default\//);
  await owner.getByRole("link", { name: "the sample workspace" }).click();
  await expect(owner.getByRole("article")).toContainText("Waive late fees");
  await claim(late, "late@example.com");
  await expect(late.getByText("Countersign is set up already")).toBeVisible();

  await owner.getByLabel("Switch workspace").selectOption("default");
  await expect(owner.getByText("Nothing waits for you")).toBeVisible();
  expect(await installation.run(["user", "list"])).toBe("owner@example.com\tadmin");
  expect(await installation.run(["audit", "verify", "--workspace", "sample"])).toContain("Verified");
  expect((await installation.serve()).output).not.toContain("setup");
});

test("a running node stops, and says why, when a newer release has upgraded its database", async ({ installation }) => {
  const server = await installation.serve();
  await installation.sql('INSERT INTO "Migration" ("version") VALUES (999)');
  expect(await server.exited).toEqual([1, null]);
  expect(server.log).toContain("written by a newer Countersign (format 999");
});

test("--version prints the version that the changelog starts with", async ({ installation }) => {
  const [, newest] = /^## (\S+)/m.exec(readFileSync(join(ROOT, "CHANGELOG.md"), "utf8"));
  expect(await installation.run(["--version"])).toBe(newest);
});
