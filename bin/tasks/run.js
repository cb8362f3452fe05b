// What the npm scripts run. It is plain JavaScript on Node alone, because it starts before anything is installed.
import { parseArgs } from "node:util";
import { buildIfNeeded, installIfNeeded, installStamp, isPacked } from "./build.js";
import { withMariadb, withPostgres } from "./databases.js";
import { develop } from "./dev.js";
import { findProgram, progress, run } from "./shell.js";

const [task = "", ...args] = process.argv.slice(2);

async function build() {
  if (isPacked) return;
  await installIfNeeded();
  await buildIfNeeded();
}

async function lint() {
  await build();
  progress("Lint, import rules, dead code and types");
  await run(["biome", "ci", "--error-on-warnings"], { isResult: true });
  await run(["depcruise", "app", "bin", "components", "lib"], { isResult: true });
  await run(["knip"], { isResult: true });
  await run(["tsc"], { isResult: true });
}

/** The Chromium on PATH, or else Playwright's own. */
async function browser() {
  const found = findProgram(["chromium", "chromium-browser", "google-chrome"]);
  if (!found) await run(["playwright", "install", "chromium"]);
  return { COUNTERSIGN_TEST_CHROMIUM: found };
}

/** The journeys that lean on the database itself. The others differ from one to the other only in their set-up. */
const STORE_JOURNEYS = "/(api|backup|commands|durability|files|main-job|outgoing|start-up|upgrade)\\.spec";

/** @param {string} [postgresUrl] */
async function suites(postgresUrl) {
  const env = { ...(await browser()), COUNTERSIGN_TEST_POSTGRES: postgresUrl, NODE_ENV: "test" };
  const database = postgresUrl ? "PostgreSQL" : "SQLite";
  progress(`Vitest on ${database}`);
  await run(["vitest", "run"], { env, isResult: true });
  progress(`Playwright on ${database}`);
  await run(["playwright", "test", "--config", "e2e", ...(args.includes("--brief") ? [STORE_JOURNEYS] : [])], {
    env,
    isResult: true,
  });
}

/** @param {(env: Record<string, string>) => Promise<void>} use */
function withTargets(use) {
  return withPostgres({ durable: true }, (postgres) =>
    withMariadb((mariadb) => use({ COUNTERSIGN_TEST_TARGETS: `${postgres} ${mariadb}` })),
  );
}

/** @type {Record<string, () => Promise<void>>} */
const TASKS = {
  build,
  lint,
  dev: () => develop(args),
  // npm runs this after every install, which is how an install from git gets built.
  async prepare() {
    if (isPacked) return;
    installStamp().save();
    if (!process.env.COUNTERSIGN_SKIP_BUILD) await buildIfNeeded();
  },
  async start() {
    await build();
    process.argv.splice(2, 1, "serve");
    await import(new URL("../countersign.js", import.meta.url).href);
  },
  async test() {
    await lint();
    await suites();
  },
  async "test-postgres"() {
    await build();
    await withPostgres({ durable: false }, suites);
  },
  async "test-targets"() {
    await build();
    progress("SQL targets on SQLite, PostgreSQL and MariaDB");
    await withTargets(async (targets) => {
      const env = { ...(await browser()), ...targets };
      await run(["vitest", "run", "lib/targets"], { env, isResult: true });
      await run(["playwright", "test", "--config", "e2e", "targets.spec", "--grep", "postgresql|mariadb"], {
        env,
        isResult: true,
      });
    });
  },
  async "test-package"() {
    await build();
    await run(["playwright", "test", "--config", "e2e/package"], { env: await browser(), isResult: true });
  },
  async "test-dev"() {
    await installIfNeeded({ thenBuild: false });
    progress("The development server");
    await run(["playwright", "test", "--config", "e2e/dev"], { env: await browser(), isResult: true });
  },
  async "test-faults"() {
    await build();
    const { values } = parseArgs({
      args,
      options: { kills: { type: "string", default: "8" }, seed: { type: "string", default: "1" } },
    });
    const env = { ...(await browser()), COUNTERSIGN_TEST_KILLS: values.kills, COUNTERSIGN_TEST_SEED: values.seed };
    progress("Under faults");
    await run(["playwright", "test", "--config", "e2e/faults"], { env, isResult: true });
  },

  async "test-examples"() {
    await build();
    progress("The example agents, with their real frameworks");
    await run(["playwright", "test", "--config", "e2e/examples"], { env: await browser(), isResult: true });
  },

  async bench() {
    await build();
    const env = await browser();
    if (args.includes("--targets")) {
      return withTargets((targets) =>
        run(["node", "e2e/bench/targets.js"], { env: { ...env, ...targets }, isResult: true }),
      );
    }
    const bench = (/** @type {string} */ url) =>
      run(["node", `e2e/bench/${args.includes("--large") ? "scale" : "run"}.js`], {
        env: { ...env, COUNTERSIGN_TEST_POSTGRES: url },
        isResult: true,
      });
    await (args.includes("--postgres") ? withPostgres({ durable: true }, bench) : bench(""));
  },
};

try {
  const chosen = TASKS[task];
  if (!chosen) throw new Error(`No such task: ${task}`);
  await chosen();
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
