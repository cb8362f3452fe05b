import { expect } from "vitest";
import { readCard } from "../../inbox/card";
import { executeProposal } from "../../proposals/execute";
import { editFile, proposeFileEdit, restoreFile } from "../../proposals/files";
import { undoProposal } from "../../proposals/undo";
import { verifyStore } from "../../reports/verify-store";
import { refund } from "../../testing/envelopes.js";
import { test as base, refusal } from "../../testing/world";
import { fileHistory, getFile, listFiles } from "../../workspace/files/read";

const test = base.extend({
  async files({ world }, use) {
    const { store, view, editor } = world;
    const scribe = await world.newAgent("scribe", { scopes: ["files:propose"] });
    await use({
      scribe,
      writer: await world.newAgent("writer", { scopes: ["files:write"] }),
      put: (path, text, base_version = null) => editFile(store, editor, { path, text, base_version }),
      read: (path) => getFile(store, editor, { path }),
      paths: async (query = {}) => (await listFiles(store, editor, query)).items.map(({ path }) => path),
      propose: async (path, text, base_version = null, by = scribe) =>
        view(proposeFileEdit(store, by, path, { text, base_version })),
      several: (files, by = scribe) =>
        world.submit({ target_system: { name: "files", operation: "write" }, action: { files } }, by),
      accept: async (proposal) => view(executeProposal(store, editor, (await world.approve(await proposal)).id, {})),
    });
  },
});

test("a file changes only once its edit is accepted, and keeps its bytes", async ({ world, files }) => {
  await files.put("memory/notes.md", "\ufeffa\r\nb");
  const proposal = await files.propose("memory/notes.md", "\ufeffa\r\nB", 1);
  expect(proposal).toMatchObject({
    status: "pending",
    title: "Edit memory/notes.md",
    changes_source: "target",
    changes: [{ kind: "file", before: "\ufeffa\r\nb", after: "\ufeffa\r\nB" }],
  });
  expect(await files.read("memory/notes.md")).toMatchObject({ text: "\ufeffa\r\nb", version: 1 });

  expect(await files.accept(proposal)).toMatchObject({
    status: "executed",
    execution: { result: { files: [{ version: 2 }] } },
  });
  expect(await files.read("memory/notes.md")).toMatchObject({ text: "\ufeffa\r\nB", version: 2 });
  expect(await world.events(proposal)).toEqual(["created", "approved", "claimed", "file.edited", "executed"]);
  expect(await verifyStore(world.store, world.operator)).toMatchObject({ workspace: "default" });
});

test("of several edits from one base the first stands, and only one that does not overlap rebases", async ({
  world,
  files,
}) => {
  await files.put("a.md", "one\ntwo\nthree\n");
  const apart = await files.propose("a.md", "one\ntwo\nTHREE\n", 1);
  const overlapping = await files.propose("a.md", "uno\ntwo\nthree\n", 1);
  await files.accept(files.propose("a.md", "ONE\ntwo\nthree\n", 1));

  expect(await refusal(world.approve(apart))).toMatchObject({ code: "stale" });
  expect(await files.propose("a.md", "late\n", 1)).toMatchObject({
    status: "stale",
    status_reason: expect.stringContaining("at version 2"),
  });
  expect(await refusal(world.revise(overlapping, undefined, world.editor))).toMatchObject({
    message: expect.stringContaining("both change line 1"),
  });
  await files.accept(world.revise(apart, undefined, world.editor));
  expect(await files.read("a.md")).toMatchObject({ text: "ONE\ntwo\nTHREE\n", version: 3 });
});

test("ten approved edits from one base, run at once on two nodes, make one version", async ({ world, files }) => {
  await files.put("a.md", "0");
  const nodes = [world.store, await world.openNode()];
  const approved = [];
  for (let n = 1; n <= 10; n++) approved.push(await world.approve(await files.propose("a.md", String(n), 1)));
  const runs = await Promise.allSettled(approved.map(({ id }) => executeProposal(nodes[id % 2], world.editor, id, {})));
  expect(runs.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
  expect(await world.counts()).toMatchObject({ executed: 1, stale: 9 });
  expect(await files.read("a.md")).toMatchObject({ version: 2 });
});

test("several files apply together or not at all, and are undone together", async ({ world, files }) => {
  await files.put("old/a.md", "a");
  const move = [
    { path: "old/a.md", text: null, base_version: 1 },
    { path: "new/a.md", text: "a" },
  ];
  const blocked = await world.approve(await files.several(move));
  await files.put("new", "a file where the folder would be");
  expect(await refusal(executeProposal(world.store, world.editor, blocked.id, {}))).toMatchObject({ code: "stale" });
  expect(await files.paths()).toEqual(["new", "old/a.md"]);

  await files.put("new", null, 1);
  const moved = await files.accept(world.revise(blocked, undefined, files.scribe));
  expect([await files.paths(), await files.paths({ folder: "/" })]).toEqual([["new/a.md"], ["new"]]);
  await files.accept(world.view(undoProposal(world.store, world.editor, moved.id, {})));
  expect(await files.paths()).toEqual(["old/a.md"]);
  expect(await files.read("old/a.md")).toMatchObject({ text: "a", version: 3 });
});

test("a direct folder takes a write at once, from a key that may, unless a rule or another file holds it", async ({
  world,
  files,
}) => {
  expect(await files.propose("artifacts/report.md", "", null, files.writer)).toMatchObject({ status: "executed" });
  const { items } = await fileHistory(world.store, world.editor, "artifacts/report.md");
  expect(items).toMatchObject([{ type: "file.created", actor: { type: "agent", name: "writer" } }]);

  expect(await files.propose("artifacts/b.md", "b")).toMatchObject({ status: "pending" });
  expect(await files.propose("artifacts", "b", null, files.writer)).not.toMatchObject({ status: "executed" });
  const mixed = [
    { path: "artifacts/c.md", text: "c" },
    { path: "artifacts-2/c.md", text: "c" },
  ];
  expect(await files.several(mixed, files.writer)).toMatchObject({ status: "pending" });
  await world.settings({
    rules: [
      { name: "deletes", target: "files", when: "changes.exists(c, c.after == null)", outcome: "require_approval" },
    ],
  });
  expect(await files.propose("artifacts/report.md", null, 1, files.writer)).toMatchObject({ status: "pending" });
  expect(await files.paths()).toEqual(["artifacts/report.md"]);
});

test("no spelling of a path gets round a locked folder", async ({ world, files }) => {
  await world.settings({ folders: { "Café/": "locked", "skills/drafts": "propose" } });
  for (const path of [
    ...["agents/a.md", "AGENTS/a.md", "/agents//a.md", "./agents/./a.md", "artifacts/../agents/a.md", "agents\\a.md"],
    ...[
      "ａｇｅｎｔｓ／a.md",
      "agents /a.md",
      "ſ\u212aills/a.md",
      "cafe\u0301/a.md",
      "artifacts/．．/skills/a.md",
      "artifacts/.git/config",
    ],
  ]) {
    expect(await refusal(files.propose(path, "x", null, files.writer)), path).toMatchObject({ code: "forbidden" });
  }
  for (const path of ["../a.md", "agents./a.md", "age\u200bnts/a.md", "a\0.md", "/"]) {
    expect(await refusal(files.propose(path, "x", null, files.writer)), path).toMatchObject({ code: "invalid" });
  }
  expect(await files.propose("skills/drafts/a.md", "x")).toMatchObject({ status: "pending" });
});

test("every spelling is one file, and a folder locked after approval stops the write", async ({ world, files }) => {
  await files.put("Notes/Größe.md", "a");
  await files.put("NOTES/b.md", "b");
  expect(await files.paths()).toEqual(["Notes/b.md", "Notes/Größe.md"]);

  const approved = await world.approve(await files.propose("notes/GRO\u0308SSE.md", "b", 1));
  expect(approved.changes).toMatchObject([{ path: "Notes/Größe.md", before: "a" }]);
  await world.settings({ folders: { notes: "locked" } });
  expect(await refusal(executeProposal(world.store, world.editor, approved.id, {}))).toMatchObject({ code: "stale" });
});

test("scopes for files reach only files, and a tenant's agent has none", async ({ world, files }) => {
  const reader = await world.newAgent("reader", { scopes: ["files:read"] });
  const tenant = await world.newAgent("north", { scopes: ["files:write"], tenant: "north" });
  await files.put("a.md", "a");
  expect(await getFile(world.store, reader, { path: "a.md" })).toMatchObject({ text: "a" });
  for (const refused of [
    () => getFile(world.store, world.agent, { path: "a.md" }),
    () => listFiles(world.store, tenant, {}),
    ...[reader, tenant, world.agent].map((agent) => () => files.several([{ path: "b.md", text: "b" }], agent)),
    () => world.submit(refund(), files.scribe),
    () => editFile(world.store, world.viewer, { path: "b.md", text: "b" }),
    () => editFile(world.store, files.writer, { path: "b.md", text: "b" }),
  ]) {
    expect(await refusal(refused)).toMatchObject({ code: "forbidden" });
  }
});

test("bad edits are refused by name, and an Editor never overwrites a version unseen", async ({ world, files }) => {
  await files.put("a.md", "a");
  const said = async (call) => (await refusal(call)).message;
  expect(await said(files.propose("a.md", undefined, 1))).toContain("or null to delete");
  expect(await said(files.propose("a.md", "b", 7))).toContain("no version 7");
  expect(await said(files.propose("a.md", "\0", 1))).toContain("NUL");
  expect(
    await said(
      files.several([
        { path: "b", text: "" },
        { path: "B/c", text: "" },
      ]),
    ),
  ).toContain("clashes with b");
  expect(await refusal(files.propose("a.md", "x".repeat(2 ** 21 + 1), 1))).toMatchObject({ code: "too_large" });

  await files.put("a.md", "b", 1);
  expect(await refusal(files.put("a.md", "c", 1))).toMatchObject({ code: "conflict" });
  await restoreFile(world.store, world.editor, { path: "a.md", version: 1, base_version: 2 });
  expect(await files.read("a.md")).toMatchObject({ text: "a", version: 3 });
});

test("two edits that each append are rebased, and an edit then starts from the rebased text", async ({
  world,
  files,
}) => {
  await files.put("log.md", "start\n");
  const second = await files.propose("log.md", "start\nsecond\n", 1);
  await files.accept(files.propose("log.md", "start\nfirst\n", 1));
  const rebased = await world.revise(second, undefined, world.editor);
  expect(rebased.changes).toMatchObject([{ after: "start\nfirst\nsecond\n" }]);
  const { editableAction } = JSON.parse(await readCard(world.store, world.editor, rebased.id));
  expect(JSON.stringify(editableAction)).toContain(JSON.stringify("start\nfirst\nsecond\n"));
});

test("saving a file unchanged makes no version and stales nothing, and a folder's name is no file", async ({
  world,
  files,
}) => {
  await files.put("a.md", "one\n");
  const waiting = await files.propose("a.md", "two\n", 1);
  await files.put("a.md", "one\n", 1);
  expect([await files.read("a.md"), await world.get(waiting)]).toMatchObject([{ version: 1 }, { status: "pending" }]);
  expect((await refusal(files.put("reports/", "text"))).code).toBe("invalid");
  expect(await files.paths()).toEqual(["a.md"]);
});
