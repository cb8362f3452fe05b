import { expect } from "vitest";
import { sha256 } from "../core/digest";
import { canonicalJson } from "../core/json/stringify";
import { DAY, iso } from "../core/time";
import { exportText, linesOf, saved } from "../testing/exports";
import { refund, refusal, test } from "../testing/world";
import { publicKeyOf, signCheckpoint } from "./signing";
import { requireContinuation, verifyExport } from "./verify";
import { verifyRange, verifyStore } from "./verify-store";

/** The fixture logs events 1 to 6. These are 7 (created), 8 (approved), 9 (claimed) and 10 (executed). */
async function history(world) {
  const proposal = await world.approved(refund({ summary: "Line\u2028separator" }));
  await world.report(await world.claim(proposal), "succeeded", { result: { refund: "re_1" } });
}

/** With 12, a range ends at every event. */
const HELPERS = [0, 1, 4, 12];
const verifyShared = ({ store, operator }, count) =>
  verifyStore(store, operator, { countFor: () => count, verify: (range) => verifyRange(store, range) });

const changeLine = (seq, change) => (lines) => lines.with(seq - 1, change(lines[seq - 1]));
function rehashed(line) {
  const { hash: _old, content: _content, outcome: _outcome, ...event } = JSON.parse(line.replace("editor@", "viewer@"));
  return JSON.stringify({ ...event, hash: sha256(canonicalJson(event)) });
}

test.for([
  ["an altered field", changeLine(8, (line) => line.replace("editor@", "viewer@")), "Event 8 was altered"],
  ["an altered number", changeLine(8, (line) => line.replace('"seq":8', '"seq":80')), "Event 8 was altered"],
  ["an altered event with a new hash", changeLine(8, rehashed), "Event 8 was altered"],
  ["a broken line", changeLine(8, (line) => line.slice(0, 40)), "Event 8 was altered"],
  ["altered content", changeLine(7, (line) => line.replace(":1000", ":10")), "Event 7 was altered"],
  ["an altered result", changeLine(10, (line) => line.replace("re_1", "re_2")), "Event 10 was altered"],
  [
    "an altered outcome",
    changeLine(7, (line) => line.replace('"status":"executed"', '"status":"failed"')),
    "not the ones that were signed",
  ],
  ["a dropped event", (lines) => lines.toSpliced(7, 1), "Event 8 was dropped"],
  ["a dropped first event", (lines) => lines.slice(1), "Event 1 was dropped"],
  ["a dropped last event", (lines) => lines.toSpliced(-2, 1), "Event 11 was dropped"],
  ["swapped events", (lines) => lines.toSpliced(7, 2, lines[8], lines[7]), "Event 8 was reordered"],
  ["a repeated event", (lines) => lines.toSpliced(7, 0, lines[7]), "Event 8 was reordered or repeated"],
  ["a missing checkpoint", (lines) => lines.slice(0, -1), "does not end in a checkpoint"],
  [
    "an altered checkpoint",
    changeLine(12, (line) => line.replace('"count":11', '"count":10')),
    "signature does not hold",
  ],
])("in an export, %s is found", async ([, tamper, message], { world, database }) => {
  await history(world);
  const lines = linesOf(await exportText(world, { content: true }));
  expect((await refusal(verifyExport(saved(database, tamper(lines).join("\n")), undefined))).message).toContain(
    message,
  );
});

test("an export verifies whole, by range, filtered, empty, and after a trip through Windows", async ({
  world,
  database,
}) => {
  await world.submit();
  world.jump(2 * DAY);
  await history(world);
  const count = async (query, alter = (text) => text) =>
    (await verifyExport(saved(database, alter(await exportText(world, query))), publicKeyOf(world.store.secret))).count;
  expect(await count({ from: iso(Date.now() + DAY), content: true })).toBe(5);
  expect(await count({ type: "proposal.created" })).toBe(2);
  expect(await count({ to: "2001-01-01" })).toBe(0);
  expect(await count({}, (text) => `\ufeff${text.replaceAll("\n", "\r\n")}\r\n`)).toBe(15);
});

test("an export that someone else has signed again is refused", async ({ world, database }) => {
  const lines = linesOf(await exportText(world));
  const { signature: _signature, public_key: _key, ...checkpoint } = JSON.parse(lines.pop());
  const forged = saved(
    database,
    [...lines, JSON.stringify(signCheckpoint("a forger's secret", checkpoint))].join("\n"),
  );
  expect((await refusal(verifyExport(forged, publicKeyOf(world.store.secret)))).message).toContain("another key");
});

test.for([
  [`UPDATE "Event" SET "actor" = 'viewer@example.com' WHERE "seq" = 8`, "Event 8 was altered"],
  [`UPDATE "Event" SET "data" = 'nonsense' WHERE "seq" = 8`, "Event 8 was altered"],
  [`DELETE FROM "Event" WHERE "seq" = 8`, "Event 8 was dropped"],
  [`DELETE FROM "Event" WHERE "seq" = 10`, "Event 10 was dropped"],
  [`UPDATE "Revision" SET "envelope" = replace("envelope", '1000', '10')`, "Event 7 was altered"],
  [`UPDATE "Revision" SET "envelope" = 'nonsense'`, "Event 7 was altered"],
  [`DELETE FROM "Content"`, "Event 10 was altered"],
  [`DELETE FROM "Event" WHERE "seq" IN (1, 9)`, "Event 1 was dropped"],
  [`UPDATE "Event" SET "hash" = 'other' WHERE "seq" IN (5, 9)`, "Event 5 was altered"],
])("in the store, %s is found, however the work is shared", async ([sql, message], { world, database }) => {
  await history(world);
  for (const count of HELPERS) expect((await verifyShared(world, count)).count).toBe(10);
  await database.sql(sql);
  for (const count of HELPERS) expect((await refusal(verifyShared(world, count))).message).toContain(message);
});

test("an event that was rewritten with a new hash is found where two stretches meet", async ({ world, database }) => {
  await history(world);
  const { hash } = JSON.parse(rehashed(linesOf(await exportText(world))[7]));
  await database.sql(`UPDATE "Event" SET "actor" = 'viewer@example.com', "hash" = '${hash}' WHERE "seq" = 8`);
  for (const count of HELPERS) {
    expect((await refusal(verifyShared(world, count))).message).toContain("event 9 was not written after this version");
  }
});

test("a log that was neatly shortened, or rewritten from there, is caught against an earlier export", async ({
  world,
  database,
}) => {
  await history(world);
  const exported = async () => verifyExport(saved(database, await exportText(world)), undefined);
  const stored = () => verifyStore(world.store, world.operator);
  const earlier = await exported();
  await requireContinuation(await exported(), earlier);
  await requireContinuation(await stored(), earlier);

  await database.sql(`DELETE FROM "Event" WHERE "seq" > 7`);
  await database.sql(`UPDATE "Workspace" SET "lastSeq" = 7, "lastHash" = (SELECT "hash" FROM "Event" WHERE "seq" = 7)`);
  expect((await refusal(requireContinuation(await stored(), earlier))).message).toContain(
    "Event 8 was dropped: the log has been shortened",
  );
  for (let count = 0; count < 5; count++) await world.submit();
  expect((await refusal(requireContinuation(await exported(), earlier))).message).toContain("Event 8 was altered");
});
