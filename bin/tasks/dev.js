import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { bundleOptions, installIfNeeded } from "./build.js";
import { generateClients, generateRouteTable } from "./generate.js";
import { progress, ROOT } from "./shell.js";

/**
 * Next reloads pages and components in place. The API and the background work are outside Next, so a change to
 * anything that they import starts the server again.
 * @param {string[]} args
 */
export async function develop(args) {
  const { values } = parseArgs({
    args,
    options: { port: { type: "string" }, data: { type: "string" }, reset: { type: "boolean" } },
  });
  const data = values.data ?? join(ROOT, ".dev/data");
  if (values.reset) rmSync(join(ROOT, ".dev/data"), { recursive: true, force: true });
  await installIfNeeded({ thenBuild: false });
  await generateClients();

  /** @type {import("node:child_process").ChildProcess | undefined} */
  let server;
  async function stop() {
    if (server?.exitCode === null && server.kill()) await once(server, "exit");
  }
  async function restart() {
    await stop();
    progress("Starting the development server");
    const env = { ...process.env, ...(values.port && { PORT: values.port }) };
    server = spawn(process.execPath, ["--enable-source-maps", ".dev/server/dev.js", data], {
      cwd: ROOT,
      env,
      stdio: "inherit",
    });
  }

  const { context } = await import("esbuild");
  const bundler = await context({
    ...bundleOptions({ dev: "bin/dev.ts" }, ".dev/server"),
    sourcemap: true,
    plugins: [
      {
        name: "restart",
        setup(build) {
          build.onStart(generateRouteTable);
          build.onEnd(({ errors }) => (errors.length === 0 ? restart() : undefined));
        },
      },
    ],
  });
  await bundler.watch();
  await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  await bundler.dispose();
  await stop();
}
