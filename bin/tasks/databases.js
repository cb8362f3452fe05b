import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { findProgram } from "./shell.js";

const DEBIAN_VERSIONS = "/usr/lib/postgresql";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const address = server.address();
  await once(server.close(), "close");
  return typeof address === "object" && address ? address.port : 0;
}

/** @param {string} name */
function postgresProgram(name) {
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS) : [];
  const program = findProgram(
    [name],
    versions.map((version) => join(DEBIAN_VERSIONS, version, "bin")),
  );
  if (!program) {
    throw new Error(`PostgreSQL's ${name} was not found. Install PostgreSQL, as with "apt-get install postgresql".`);
  }
  return program;
}

/** Database servers refuse to run as root. */
function unprivileged() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (/** @type {string} */ flag) => Number(execFileSync("id", [flag, "nobody"]));
  return { uid: id("-u"), gid: id("-g") };
}

/**
 * Runs a throwaway PostgreSQL on loopback for as long as `use` takes.
 * @param {{ durable: boolean }} options
 * @param {(url: string, server: { stop(): Promise<unknown>, start(): Promise<unknown> }) => Promise<void>} use
 */
export async function withPostgres({ durable }, use) {
  const folder = mkdtempSync(join(tmpdir(), "countersign-postgres-"));
  const user = unprivileged();
  if (user) chownSync(folder, user.uid, user.gid);
  const call = (/** @type {string} */ name, /** @type {string[]} */ ...args) =>
    promisify(execFile)(postgresProgram(name), ["-D", folder, ...args], { ...user, cwd: folder });

  // An interrupt ends the programs that `use` runs; this process stays to clean up.
  process.on("SIGINT", () => {});

  try {
    const port = await freePort();
    const settings = `-p ${port} -h 127.0.0.1 -k ${folder} -c max_connections=200 -c fsync=${durable ? "on" : "off"}`;
    const start = () => call("pg_ctl", "--wait", "--log", join(folder, "log"), "-o", settings, "start");
    // As in a crash: nothing is written out first.
    const stop = () => call("pg_ctl", "--mode=immediate", "stop");
    await call("initdb", "--username=countersign", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync");
    await start();
    await use(`postgres://countersign@127.0.0.1:${port}/postgres`, { start, stop }).finally(stop);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** @param {string} name */
function mariadbProgram(name) {
  const program = findProgram([name], ["/usr/sbin"]);
  if (!program) {
    throw new Error(`MariaDB's ${name} was not found. Install MariaDB, as with "apt-get install mariadb-server".`);
  }
  return program;
}

/**
 * Runs a throwaway MariaDB on loopback for as long as `use` takes.
 * @param {(url: string) => Promise<void>} use
 */
export async function withMariadb(use) {
  const folder = mkdtempSync(join(tmpdir(), "countersign-mariadb-"));
  const user = unprivileged();
  if (user) chownSync(folder, user.uid, user.gid);
  const [port, socket] = [await freePort(), join(folder, "socket")];
  const options = ["--no-defaults", `--datadir=${join(folder, "data")}`];
  execFileSync(
    mariadbProgram("mariadb-install-db"),
    [...options, "--auth-root-authentication-method=normal", "--skip-test-db"],
    { ...user, cwd: folder },
  );

  const server = spawn(
    mariadbProgram("mariadbd"),
    [...options, `--port=${port}`, "--bind-address=127.0.0.1", `--socket=${socket}`],
    { ...user, stdio: "ignore" },
  );
  const exited = once(server, "exit");
  try {
    for (let tries = 0; !existsSync(socket); tries++) {
      if (tries === 300 || server.exitCode !== null) throw new Error("MariaDB did not start.");
      await sleep(100);
    }
    await use(`mysql://root@127.0.0.1:${port}/`);
  } finally {
    server.kill("SIGKILL");
    await exited;
    rmSync(folder, { recursive: true, force: true });
  }
}
