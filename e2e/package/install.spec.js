import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connectBilling } from "../../lib/testing/targets.js";
import { test } from "../support/fixtures.js";
import { install, ROOT } from "../support/installation.js";
import { doTheMainJob } from "../support/main-job.js";
import { npm } from "../support/npm.js";

const SOURCES = {
  "a tarball": (folder) => join(folder, npm(ROOT, "pack", "--silent", "--pack-destination", folder)),
  "a git URL (the last commit)": () => `git+file://${ROOT}`,
};

for (const [name, source] of Object.entries(SOURCES)) {
  test(`the main job runs from ${name}, installed outside the checkout`, async ({ openPage }) => {
    const folder = mkdtempSync(join(tmpdir(), "countersign-package-"));
    writeFileSync(join(folder, "package.json"), "{}");
    npm(folder, "install", source(folder));
    const installation = await install({ bin: join(folder, "node_modules", ".bin", "countersign") });
    try {
      await doTheMainJob(installation, await openPage());
      await (await connectBilling(installation, "sqlite")).close();
    } finally {
      await installation.remove();
      rmSync(folder, { recursive: true });
    }
  });
}
