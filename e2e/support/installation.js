import { spawn } from "node:child_process";
import { once } from "node:events";
import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { freshDatabase } from "../../lib/testing/database.js";

export const ROOT = join(import.meta.dirname, "..", "..");
export const PASSWORD = "correct horse battery";

/** The production build, run as a user would: through its command, on a database of its own. */
export async function install({ bin = join(ROOT, "bin", "countersign.js"), env: extraEnv = {} } = {}) {
  const database = await freshDatabase();
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(COUNTERSIGN_|PORT$|NODE_ENV$|FORCE_COLOR$)/.test(name),
  );
  const env = { ...Object.fromEntries(inherited), ...database.env, ...extraEnv };
  const launch = (args, more) =>
    spawn(process.execPath, [bin, ...args], { env: { ...env, ...more }, cwd: database.folder });
  const servers = [];

  async function attempt(args, { input = "", output, env: more = {} } = {}) {
    const child = launch(args, more);
    child.stdin.end(input);
    const [stdout, stderr, [code]] = await Promise.all([
      output ? pipeline(child.stdout, createWriteStream(output)).then(() => "") : text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    return { code, stdout, stderr };
  }

  async function run(args, options) {
    const { code, stdout, stderr } = await attempt(args, options);
    if (code !== 0) throw new Error(`countersign ${args.join(" ")} exited with ${code}: ${stderr}`);
    return stdout.trim();
  }

  async function serve({ port = 0, env: more = {} } = {}) {
    const child = launch(["serve", "--port", String(port)], more);
    const exited = once(child, "exit");
    const server = {
      pid: child.pid,
      exited,
      output: "",
      log: "",
      stop: (signal = "SIGTERM") => child.kill(signal) && exited,
    };
    servers.push(server);
    child.stderr.on("data", (chunk) => (server.log += chunk));
    await new Promise((resolve, reject) => {
      child.stdout.on("data", (chunk) => {
        server.output += chunk;
        if (server.output.includes("is ready")) resolve();
      });
      exited.then(() => reject(new Error(`The server did not start: ${server.log}`)));
    });
    return Object.assign(server, { url: server.output.match(/http:\/\/127\.0\.0\.1:\d+(?=\)?\n)/)[0] });
  }

  return {
    ...database,
    attempt,
    run,
    serve,
    async remove() {
      await Promise.all(servers.map((server) => server.stop("SIGKILL")));
      await database.remove();
    },
  };
}

/** Has a process's clock run this many milliseconds off. */
export function skewedBy(milliseconds) {
  return { NODE_OPTIONS: `--import=data:text/javascript,const{now}=Date;Date.now=()=>now()+(${milliseconds})` };
}
