import { createHash, createPublicKey, verify } from "node:crypto";
import { parse } from "csv-parse/sync";
import { expect } from "vitest";
import { DAY, iso, MINUTE } from "../core/time";
import { withWorkspace } from "../store/write";
import { exportText, linesOf, saved } from "../testing/exports";
import { refund, refusal, test } from "../testing/world";
import { listEvents } from "./events";
import { publicKeyOf } from "./signing";
import { verifyExport } from "./verify";

const recordsOf = (text) => linesOf(text).map((line) => JSON.parse(line));
const sortedJson = (value) =>
  JSON.stringify(value, (_key, item) =>
    item?.constructor === Object ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );

/** Moves to just before the end of the next UTC day, and returns that day. */
function jumpToLateTomorrow(world) {
  world.jump(2 * DAY - (world.store.clock.now() % DAY) - 5 * MINUTE);
  return iso(world.store.clock.now()).slice(0, 10);
}

test("25,001 events in one millisecond, up to a named day, are each exported once", async ({ world, database }) => {
  const day = jumpToLateTomorrow(world);
  await withWorkspace(world.store, world.admin.workspaceId, async (workspace) => {
    for (let index = 0; index < 25_001; index++) {
      workspace.log({ type: "session.ended", actor: world.admin, door: null, data: { index } });
    }
  });
  world.jump(10 * MINUTE);
  await world.submit();

  const text = await exportText(world, { from: day, to: day });
  const events = recordsOf(text);
  expect(events.pop().query).toMatchObject({ from: `${day}T00:00:00.000Z`, to: `${day}T23:59:59.999Z` });
  expect(events.map(({ data }) => data.index)).toEqual(Array.from({ length: 25_001 }, (_none, index) => index));
  expect((await verifyExport(saved(database, text), publicKeyOf(world.store.secret))).count).toBe(25_001);
  expect(
    parse(await exportText(world, { format: "csv", from: day, to: day }), { bom: true, columns: true }),
  ).toHaveLength(25_001);
});

test("the hashes and the signature can be checked from the documented format alone", async ({ world }) => {
  await world.approved();
  const lines = linesOf(await exportText(world, { content: true }));
  const { signature, ...checkpoint } = JSON.parse(lines.pop());
  const sha256 = (text) => `sha256:${createHash("sha256").update(text).digest("hex")}`;
  let prev = null;
  for (const { hash, content, outcome: _outcome, ...event } of lines.map((line) => JSON.parse(line))) {
    expect([event.prev, sha256(sortedJson(event))]).toEqual([prev, hash]);
    if (event.proposal) expect(sha256(sortedJson(content))).toBe(event.data.hash);
    prev = hash;
  }
  const key = createPublicKey(
    `-----BEGIN PUBLIC KEY-----\n${publicKeyOf(world.store.secret)}\n-----END PUBLIC KEY-----`,
  );
  expect(checkpoint.digest).toBe(sha256(`${lines.join("\n")}\n`));
  expect(verify(null, Buffer.from(sortedJson(checkpoint)), key, Buffer.from(signature, "base64"))).toBe(true);
});

test("with content, one day's export says who approved exactly what, and how it ended", async ({ world }) => {
  const proposal = await world.submit(
    '{"target_system": {"name": "crm", "operation": "credit"}, "action": {"id": 9007199254740993, "sum": 19.90}}',
  );
  const day = jumpToLateTomorrow(world);
  await world.decide(proposal, "approve", world.editor, "Agreed by phone");
  world.jump(DAY);
  await world.report(await world.claim(proposal), "succeeded", { result: { entry: "e_1" } });

  const [line, checkpoint] = linesOf(await exportText(world, { from: day, to: day, content: "true" }));
  expect(JSON.parse(checkpoint).count).toBe(1);
  expect(line).toContain('"action":{"id":9007199254740993,"sum":19.90}');
  expect(JSON.parse(line)).toMatchObject({
    type: "proposal.approved",
    actor: { email: "editor@example.com" },
    door: "browser",
    data: { reason: "Agreed by phone", hash: proposal.hash },
    outcome: { status: "executed", execution: { result: { entry: "e_1" } } },
  });
});

test("a token inside a payload is in no export without content", async ({ world }) => {
  await world.settings({
    rules: [
      {
        name: "odd",
        when: "action[action.key] == 1 || timestamp(action.key) > timestamp(0)",
        outcome: "require_approval",
      },
    ],
  });
  const proposal = await world.approved(
    refund({ reason: "tok_secret", metadata: { key: "tok_secret" } }, { key: "tok_secret" }),
  );
  await world.settings({ rules: [{ name: "odder", when: "action[action.key] == 1", outcome: "require_approval" }] });
  await world.claim(proposal, { rechecks: [{ condition: "seen", passed: true, detail: "tok_secret" }] });
  await world.report(proposal, "succeeded", { result: "tok_secret" });
  for (const format of ["jsonl", "csv"]) {
    expect(await exportText(world, { format })).not.toContain("tok_secret");
    expect(await exportText(world, { format, content: true })).toContain("tok_secret");
  }
});

test("CSV cells are inert and readable in a spreadsheet", async ({ world }) => {
  const formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "\n=1+1", "\t=1", "  =1", "＝1"];
  const plain = ["Größe 日本語", 'a, "b"\nc'];
  for (const reason of [...formulas, ...plain]) {
    await world.decide(await world.submit(), "reject", world.editor, reason);
  }
  await world.submit(refund({}, { long: "x".repeat(40_000) }));

  const text = await exportText(world, { format: "csv", type: "proposal.*", content: true });
  const rows = parse(text, { bom: true, columns: true });
  expect(text).toMatch(/^\ufeffseq,time_utc,/);
  expect(rows.flatMap(({ reason }) => reason || [])).toEqual([...formulas.map((formula) => `'${formula}`), ...plain]);
  expect(rows.at(-1).content).toMatch(/^.{30000,32700}the JSONL export has all of it\]$/);
});

test("Admins and audit keys export, a tenant's key only its tenant, and each export is logged", async ({ world }) => {
  await world.submit();
  await world.submit(refund(), await world.newAgent("north", { tenant: "north" }));
  for (const by of [world.editor, world.viewer, world.agent]) {
    expect((await refusal(exportText(world, {}, by))).code).toBe("forbidden");
    expect((await refusal(listEvents(world.store, by, {}))).code).toBe("forbidden");
  }
  const auditor = await world.newAgent("auditor", { scopes: ["audit:read"], tenant: "north" });
  expect(recordsOf(await exportText(world, { content: true }, auditor))).toMatchObject([
    { proposal: 2 },
    { type: "checkpoint", contiguous: false },
  ]);
  expect((await listEvents(world.store, world.admin, { type: "audit", actor: "Auditor" })).items).toMatchObject([
    { type: "audit.exported", data: { content: true } },
  ]);
});
