import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { refund } from "../lib/testing/envelopes.js";
import { load } from "./bench/load.js";
import { expect, test } from "./support/fixtures.js";

test("results go to stdout alone, and a refusal is one line with exit code 1", async ({
  installation: { attempt, run },
}) => {
  expect(await attempt(["key", "create", "bot", "--scope", "propose", "--scope", "execute"])).toEqual({
    code: 0,
    stdout: expect.stringMatching(/^cs_key_\w+\n$/),
    stderr: "",
  });
  expect(await run(["key", "list"])).toBe("bot\tlive\tpropose,execute\t-\t-\t-");

  expect(await run(["user", "add", "A@example.com", "--role", "admin"])).toContain("/join?token=");

  for (const [args, cause, input] of [
    [["user", "remove", "a@example.com"], "last Admin"],
    [["user", "add", "b@example.com", "--role", "boss"], "viewer, editor, admin"],
    [["user", "add", "b@example.com", "--role", "editor", "--password-stdin"], "at least 8", "short\n"],
    [["token", "create", "b@example.com"], "not a member"],
    [["audit", "export", "--from", "01/02/2027"], "Must be a day in UTC"],
    [["audit", "verify", "--workspace", "defualt"], "no workspace defualt"],
    [["key", "list", "--workspace", "defualt"], "no workspace defualt"],
    [["settings", "show", "--workspace", "defualt"], "no workspace defualt"],
    [["audit", "verify", "missing.jsonl"], "no such file"],
  ]) {
    expect(await attempt(args, { input })).toEqual({
      code: 1,
      stdout: "",
      stderr: expect.stringMatching(new RegExp(`^.*${cause}.*\\n$`)),
    });
  }
});

test("audit verify names a dropped event and exits 1", async ({ installation: { attempt, run, folder } }) => {
  await run(["key", "create", "bot"]);
  const file = join(folder, "log.jsonl");
  await run(["audit", "export"], { output: file });
  writeFileSync(file, readFileSync(file, "utf8").split("\n").toSpliced(1, 1).join("\n"));
  expect(await attempt(["audit", "verify", file])).toEqual({ code: 1, stdout: "", stderr: "Event 2 was dropped.\n" });
});

test("settings are replayed, applied and shown by command, and a running server follows", async ({ site }) => {
  const { id, hash } = await site.agent.propose(refund({ summary: "Refund\u001b[2J" }));
  await (await site.api("editor")).post(`/proposals/${id}/decisions`, { verdict: "reject", hash });
  const text = "rules:\n  - name: all\n    target: stripe\n    operation: refund\n    outcome: allow\n";
  const file = join(site.folder, "settings.yaml");

  writeFileSync(file, `\ufeff${text}`, "utf16le");
  expect((await site.attempt(["settings", "apply", file])).stderr).toContain("is not UTF-8");
  writeFileSync(file, `\ufeff${text.replaceAll("\n", "\r\n")}`);
  expect(await site.run(["settings", "replay", file])).toContain(
    "#1\trequire_approval -> allow\trejected\tRefund⟦U+001B⟧[2J",
  );
  expect(await site.run(["settings", "apply", file])).toBe("Applied version 1.");
  expect(await site.run(["settings", "show"])).toBe(text.trim());
  expect((await site.agent.propose(refund())).status).toBe("approved");
  const { stderr } = await site.attempt(["settings", "apply", "-"], { input: "default: deny\n" });
  expect(stderr).toContain("1 open proposal will be denied, for good. Such as #2.");
});

test("a long log, which is shared among threads, verifies, and a change near its end is named", async ({
  installation: { attempt, run, serve, sql },
}) => {
  const key = await run(["key", "create", "bot"]);
  const server = await serve({ env: { COUNTERSIGN_RATE_LIMIT: "0" } });
  const requests = Array.from({ length: 10_000 }, () => ({
    path: "/api/v1/proposals",
    body: JSON.stringify(refund()),
  }));
  await load(server.url, key, requests, { status: 201 });
  await server.stop();
  expect(await run(["audit", "verify"])).toBe("Verified 10,002 events of workspace default.");

  await sql(`UPDATE "Revision" SET "envelope" = '{}' WHERE "proposalId" = 9000`);
  expect(await attempt(["audit", "verify"])).toEqual({
    code: 1,
    stdout: "",
    stderr: "Event 9002 was altered: the stored revision of proposal 9000 no longer matches its hash.\n",
  });
});
