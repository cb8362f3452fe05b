import { test } from "./support/fixtures.js";
import { doTheMainJob } from "./support/main-job.js";

test("an agent proposes, a person approves, it runs once, and the export verifies", async ({
  installation,
  openPage,
}) => {
  await doTheMainJob(installation, await openPage());
});
