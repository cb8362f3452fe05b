import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { provider } from "../../lib/testing/database.js";
import { install, PASSWORD } from "../support/installation.js";
import { median } from "./load.js";

export const report = (name, figure) => console.log(`${name.padEnd(60)}${figure}`);
export const whole = (number) => Math.round(number).toLocaleString("en");
export const inMs = (time) => `${time < 20 ? time.toFixed(1) : whole(time)} ms`;
export const inSeconds = (time) => `${(time / 1000).toFixed(1)} s`;

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function medianTime(count, work) {
  const times = [];
  for (let index = 0; index < count; index++) times.push(await timed(() => work(index)));
  return median(times);
}

/** How long other requests take while `work` runs. */
export async function alongside(
  url,
  work,
  probe = () => fetch(`${url}/api/v1/ready`).then((response) => response.text()),
) {
  let isOver = false;
  const time = timed(work).finally(() => {
    isOver = true;
  });
  const probes = [];
  while (!isOver) {
    probes.push(await timed(probe));
    await sleep(5);
  }
  return { time: await time, median: median(probes), slowest: probes.reduce((a, b) => Math.max(a, b)) };
}

/** Resident now and at its peak, as Linux counts it. */
export function memoryOf(pid) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const [now, peak] = ["VmRSS", "VmHWM"].map((field) =>
    whole(new RegExp(`${field}:\\s+(\\d+)`).exec(status)[1] / 1024),
  );
  return `${now} MB, at most ${peak} MB`;
}

/** An installation with an Admin, and no rate limit. */
export async function benchInstallation() {
  console.log(`${provider}, Node ${process.versions.node}, ${cpus().length} × ${cpus()[0].model}\n`);
  const installation = await install({ env: { COUNTERSIGN_RATE_LIMIT: "0" } });
  const { run, sql } = installation;
  await run(["user", "add", "admin@example.com", "--role", "admin", "--password-stdin"], { input: PASSWORD });
  return {
    ...installation,
    token: await run(["token", "create", "admin@example.com"]),
    async serve() {
      const server = await installation.serve();
      // A real server has served pages, and on Node 20 that slows every promise in the process.
      await (await fetch(`${server.url}/sign-in`)).text();
      return server;
    },
    /** Until the search index and the statistics have caught up with the log. */
    async settled() {
      const behind = 'SELECT 1 FROM "Workspace" WHERE "indexedSeq" < "lastSeq" OR "countedSeq" < "lastSeq"';
      for (let tries = 0; tries < 3_600 && (await sql(behind)).length > 0; tries++) await sleep(500);
    },
  };
}
