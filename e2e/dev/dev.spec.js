import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { freePort } from "../../bin/tasks/databases.js";
import { expect, signIn, test } from "../support/fixtures.js";
import { ROOT } from "../support/installation.js";

/** Changes a source file for as long as `use` takes. */
async function withEdit(file, from, to, use) {
  const source = readFileSync(join(ROOT, file), "utf8");
  expect(source).toContain(from);
  writeFileSync(join(ROOT, file), source.replace(from, to));
  await use().finally(() => writeFileSync(join(ROOT, file), source));
}

test("npm run dev serves the sample data, and shows edits with no build", async ({ installation, page }) => {
  test.setTimeout(300_000);
  const patiently = expect.configure({ timeout: 120_000 });
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const args = ["bin/tasks/run.js", "dev", "--port", String(port), "--data", join(installation.folder, "data")];
  const dev = spawn(process.execPath, args, { cwd: ROOT, stdio: ["ignore", "ignore", "inherit"] });
  const health = () => fetch(`${url}/api/v1/health`).then((response) => response.text(), String);
  try {
    await patiently.poll(health).toContain("ok");
    page.setDefaultTimeout(120_000);
    await page.goto(`${url}/w/sample/proposals`);
    await signIn(page, "admin@example.com", "development");
    await patiently(page.getByRole("article")).toContainText("Read from the database");

    await page.evaluate(() => Object.assign(window, { wasNotReloaded: true }));
    await withEdit("components/card/payload.tsx", "Read from the", "Hot from the", async () => {
      const editedAt = performance.now();
      await patiently(page.getByRole("article")).toContainText("Hot from the database");
      console.log(`The edit showed after ${(performance.now() - editedAt).toFixed(0)} ms`);
    });
    expect(await page.evaluate(() => window.wasNotReloaded)).toBe(true);

    await withEdit("app/api/v1/health/route.ts", '"ok"', '"edited"', () => patiently.poll(health).toContain("edited"));
  } finally {
    dev.kill();
    await once(dev, "exit");
  }
});
