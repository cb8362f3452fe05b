// The server behind `npm run dev`. It has a well-known Admin, so it keeps to loopback and to data of its own.

import { createSampleWorkspace } from "@/lib/sample/create";
import { serve } from "@/lib/server/serve";
import { readConfig } from "@/lib/store/config";
import { needsSetUp, setUp, setUpToken } from "@/lib/workspace/set-up";
import { describeFailure } from "./commands/failure";
import { tell } from "./commands/io";
import { withStore } from "./commands/run";
import { ROUTES } from "./generated/routes";

const ADMIN = { email: "admin@example.com", password: "development" };

const config = readConfig({
  ...process.env,
  COUNTERSIGN_DATA: process.argv[2],
  COUNTERSIGN_DATABASE_URL: undefined,
  COUNTERSIGN_SECRET: undefined,
  COUNTERSIGN_HOST: undefined,
  COUNTERSIGN_URL: undefined,
});

try {
  await withStore(async (store) => {
    if (!(await needsSetUp(store.read))) return;
    await createSampleWorkspace(store, await setUp(store, { ...ADMIN, token: setUpToken(store) }));
  }, config);
  tell(`Sign in as ${ADMIN.email} with the password "${ADMIN.password}". The sample data is at /w/sample.`);
  await serve(config, { routes: ROUTES, isDevelopment: true });
} catch (error) {
  console.error(describeFailure(error));
  process.exitCode = 1;
}
