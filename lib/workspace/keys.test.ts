import { expect, vi } from "vitest";
import { refund, refusal, test } from "../testing/world";
import { authenticate } from "./authenticate";
import { createKey, listKeys, revokeKey, rotateKey } from "./keys";
import { removeMember, setMember } from "./members";
import { createToken, listTokens, revokeToken } from "./tokens";

test("a key is stored only as a digest, and its use is noted", async ({ world: { store, admin }, database }) => {
  const key = await createKey(store, admin, { agent: "New-Agent" });
  const listed = async () => (await listKeys(store, admin)).find(({ agent }) => agent === "new-agent");
  expect(await listed()).toMatchObject({ scopes: ["propose"], lastUsedAt: null });
  expect(
    JSON.stringify([await database.sql('SELECT * FROM "Agent"'), await database.sql('SELECT * FROM "Event"')]),
  ).not.toContain(key.slice(7, -4));
  await authenticate(store, key);
  await vi.waitFor(async () => expect((await listed()).lastUsedAt).not.toBeNull(), { timeout: 20_000 });
});

test("a change on one node stops the very next request on another", async ({ world }) => {
  const { store, admin, editor } = world;
  const node = await world.openNode();
  const [rotated, revoked] = [
    await createKey(store, admin, { agent: "a" }),
    await createKey(store, admin, { agent: "b" }),
  ];
  const token = await createToken(store, editor, editor);
  for (const secret of [rotated, revoked, token]) await authenticate(node, secret);

  await setMember(store, admin, { ...editor, role: "viewer" });
  expect((await authenticate(node, token)).role).toBe("viewer");
  await rotateKey(store, admin, { agent: "a" });
  await revokeKey(store, admin, { agent: "b" });
  await removeMember(store, admin, editor);
  await setMember(store, world.operator, editor);
  for (const secret of [rotated, revoked, token]) {
    expect((await refusal(authenticate(node, secret))).code).toBe("unauthenticated");
  }
});

test("an agent's name is never given a second key, nor another tenant", async ({ world: { store, admin, editor } }) => {
  expect((await refusal(createKey(store, admin, { agent: "bot" }))).message).toContain("Rotate it");
  await revokeKey(store, admin, { agent: "bot" });
  expect((await refusal(createKey(store, admin, { agent: "bot", tenant: "north" }))).message).toContain("never change");
  expect((await refusal(createKey(store, editor, { agent: "mine" }))).code).toBe("forbidden");
});

test("only a key with the bind scope names a tenant, and then sees only that one", async ({ world }) => {
  const { store, admin } = world;
  const key = (agent, fields) => createKey(store, admin, { agent, ...fields });
  const [plain, app, bound] = [
    await key("plain"),
    await key("app", { scopes: ["propose", "bind"] }),
    await key("bound", { scopes: ["bind"], tenant: "south" }),
  ];
  const as = (secret, tenant) => authenticate(store, secret, { tenant, principal: "al" });
  for (const secret of [plain, bound]) expect((await refusal(as(secret, "north"))).code).toBe("forbidden");
  const proposal = await world.submit(refund(), await as(app, "north"));
  expect(proposal).toMatchObject({ tenant: "north", principal: "al" });
  expect((await refusal(world.get(proposal, await as(app, "south")))).code).toBe("not_found");
});

test("people make only their own tokens; Admins can revoke anyone's", async ({
  world: { store, admin, editor, colleague },
}) => {
  expect((await refusal(createToken(store, admin, editor))).code).toBe("forbidden");
  const secret = await createToken(store, editor, editor);
  const [token] = await listTokens(store, admin);
  expect(await listTokens(store, colleague)).toEqual([]);
  expect((await refusal(revokeToken(store, colleague, token))).code).toBe("not_found");
  await revokeToken(store, admin, token);
  expect((await refusal(authenticate(store, secret))).code).toBe("unauthenticated");
});
