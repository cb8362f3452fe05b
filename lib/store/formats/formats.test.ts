import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { finishRestore } from "../../backup/finish-restore";
import { FORMAT } from "../../core/format";
import { canonicalJson } from "../../core/json/stringify";
import { getProposal } from "../../proposals/get";
import { reportResult } from "../../proposals/report";
import { readSettings } from "../../settings/document";
import { applySettings, showSettings } from "../../settings/versions";
import { FORMAT_1_SETTINGS } from "../../testing/format-1-settings.js";
import { refusal, test } from "../../testing/world";
import { parseState } from "../proposals";
import { settingsOfFormat1 } from "./settings-of-format-1";
import { storedJson } from "./upgrade";

const documented = readFileSync("lib/testing/format-1-examples.yaml", "utf8").split(/^---\n/m);

test("settings that format 1 stored as text mean what the same text means today", () => {
  expect(documented.length).toBeGreaterThan(5);
  for (const text of [FORMAT_1_SETTINGS, ...documented]) {
    expect(canonicalJson(settingsOfFormat1(text))).toBe(canonicalJson(readSettings(text)));
  }
});

const WITH_RULE = "rules: [{ name: none, target: stripe, outcome: deny }]\n";

/** Stores a version of the settings behind the product's back, as another release might have. */
function storeSettings({ store, operator: { workspaceId } }, columns) {
  return store.transaction(async (db) => {
    await db.workspace.update({ where: { id: workspaceId }, data: { version: { increment: 1 } } });
    const row = {
      workspaceId,
      version: (await db.settings.count()) + 1,
      text: WITH_RULE,
      format: 1,
      author: "operator",
      createdAt: new Date(),
    };
    await db.settings.create({ data: { ...row, ...columns } });
  });
}

test("a key in stored settings that this release does not know locks nothing", async ({ world }) => {
  await storeSettings(world, { text: `${WITH_RULE}retired_option: true\n` });
  expect((await world.submit()).status).toBe("denied");
  expect(await world.settings("rules: []")).toMatchObject({ version: 2, changed: true });
  expect((await world.submit()).status).toBe("pending");
});

test("a stored condition that no longer compiles cannot be evaluated, and so never allows", async ({ world }) => {
  await storeSettings(world, {
    text: "rules: [{ name: a, target: stripe, operation: refund, when: '1 +', outcome: allow }]",
  });
  expect((await world.submit()).status).toBe("pending");
});

test("damaged settings stop every proposal, until an Admin saves them again", async ({ world }) => {
  const open = await world.submit();
  await storeSettings(world, { format: FORMAT, parsed: "{" });
  expect((await refusal(world.submit())).message).toContain("An Admin must save them again");
  expect((await refusal(world.approve(open))).code).toBe("unavailable");
  expect((await showSettings(world.store, world.admin)).text).toBe(WITH_RULE);
  expect(await world.settings(WITH_RULE)).toMatchObject({ changed: true });
  expect((await world.get(open)).status).toBe("denied");
});

test("damaged settings lose no result, stop no restore, and make nothing stale once repaired", async ({
  world,
  database,
}) => {
  const settings = "targets: { mailer: { kind: http, url: 'https://example.com', secret: S } }";
  await world.settings(settings);
  const open = await world.submit({ target_system: { name: "mailer", operation: "send" }, action: {} });
  const running = await world.claim(await world.approved());
  await database.sql(`UPDATE "Settings" SET "parsed" = '{'`);
  const node = await world.openNode();
  expect(
    (await reportResult(node, world.agent, running.id, { claim_id: "c1", outcome: "succeeded" })).proposal.status,
  ).toBe("executed");

  await node.transaction((db) => db.installation.update({ where: { id: 1 }, data: { behindSince: new Date() } }));
  expect(await finishRestore(node)).toHaveLength(1);
  await applySettings(node, world.operator, { text: settings });
  expect((await getProposal(node, world.editor, open.id)).proposal).toMatchObject({
    status: "pending",
    policy: { version: 2 },
  });
});

test("a value of a newer format is refused, and never misread", async () => {
  const { read } = storedJson("proposal");
  expect((await refusal(() => read(JSON.stringify({ format: FORMAT + 1, value: {} })))).message).toContain("newer");
});

test.for([
  ["approved", "sql", { note: "Fine." }, { type: "start", blockedBy: null }],
  ["approved", "sql", { note: "It is down." }, { type: "start", blockedBy: "It is down." }],
  ["executing", "http", {}, { type: "lease_ends" }],
  ["unknown", "sql", {}, { type: "read_receipt" }],
  ["unknown", "http", {}, { type: "resend" }],
  ["unknown", "http", { attempts: [{ revision: 1, isReceived: true }] }, { type: "lease_ends" }],
])("format 1's runAt, when %s on %s, becomes the step that it stood for", ([status, executor, fields, step]) => {
  const old = { status, revision: { number: 1, executor }, decision: { reason: "Fine." }, attempts: [], runAt: 7 };
  expect(parseState({ state: JSON.stringify({ ...old, ...fields }) }).execution.next).toEqual({ ...step, at: 7 });
});
