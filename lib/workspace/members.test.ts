import { expect } from "vitest";
import { DAY } from "../core/time";
import { refusal, test, workspaceOn } from "../testing/world";
import { changePassword, setPassword } from "./account";
import { inviteMember, issuePasswordReset, redeemLink } from "./links";
import { listMembers, removeMember, setMember } from "./members";
import { endSession, findSession, signIn } from "./sessions";

const PASSWORD = "café au lait, please";
const tokenOf = (link) => new URL(link).searchParams.get("token");
const enter = (world, email, password = PASSWORD, address = "192.0.2.1") =>
  signIn(world.store, { email, password }, { address, browser: "test" });
const givePassword = (world, { email }) => setPassword(world.store, world.operator, { email, password: PASSWORD });

test("the last Admin cannot be removed or demoted, even by two Admins at once", async ({ world }) => {
  const { store, admin, operator } = world;
  expect((await refusal(removeMember(store, operator, admin))).message).toContain("last Admin");
  expect((await refusal(setMember(store, admin, { ...admin, role: "editor" }))).message).toContain("last Admin");
  const second = await world.person("second@example.com", "admin");
  await Promise.allSettled([removeMember(store, admin, second), removeMember(await world.openNode(), second, admin)]);
  expect((await listMembers(store, operator)).members.filter(({ role }) => role === "admin")).toHaveLength(1);
});

test("only Admins manage members", async ({ world: { store, editor, viewer, agent } }) => {
  for (const by of [editor, viewer, agent]) {
    for (const verb of [setMember, removeMember, inviteMember, issuePasswordReset, listMembers]) {
      expect((await refusal(verb(store, by, { email: viewer.email, role: "admin" }))).code).toBe("forbidden");
    }
  }
});

test("an invitation works once, and dies with time or with its issuer's role", async ({ world }) => {
  const { store } = world;
  const issuer = await world.person("issuer@example.com", "admin");
  const invite = async (email, by = world.admin) => ({
    token: tokenOf(await inviteMember(store, by, { email, role: "editor" })),
    password: PASSWORD,
  });
  const [used, orphaned, old] = [
    await invite(" New@Example.com"),
    await invite("friend@example.com", issuer),
    await invite("slow@example.com"),
  ];

  const attempts = await Promise.allSettled([redeemLink(store, used), redeemLink(store, used)]);
  expect(attempts.flatMap(({ value }) => value ?? [])).toEqual([{ email: "new@example.com", workspace: "default" }]);
  expect((await enter(world, "NEW@example.com ", PASSWORD.normalize("NFD"))).email).toBe("new@example.com");
  await setMember(store, world.admin, { ...issuer, role: "editor" });
  expect((await refusal(redeemLink(store, orphaned))).code).toBe("not_found");
  world.jump(7 * DAY);
  expect((await refusal(redeemLink(store, old))).code).toBe("not_found");
});

test("an Admin cannot take over an account from another workspace, by invitation or by reset", async ({ world }) => {
  const { store, admin } = world;
  const elsewhere = await workspaceOn(store, "elsewhere");
  const [withPassword, without] = [
    await elsewhere.person("a@example.com", "admin"),
    await elsewhere.person("b@example.com", "admin"),
  ];
  await givePassword(world, withPassword);
  const invite = async (person) => tokenOf(await inviteMember(store, admin, person));

  expect(
    (await refusal(redeemLink(store, { token: await invite(withPassword), password: "my own choice" }))).code,
  ).toBe("invalid");
  expect((await refusal(redeemLink(store, { token: await invite(without), password: "my own choice" }))).code).toBe(
    "forbidden",
  );
  await redeemLink(store, { token: await invite(withPassword), password: PASSWORD });
  expect((await refusal(issuePasswordReset(store, admin, withPassword))).message).toContain(
    "also in another workspace",
  );
  expect(await issuePasswordReset(store, world.operator, withPassword)).toContain("/join?token=");

  const local = await world.person("local@example.com", "viewer");
  const earlyLink = tokenOf(await issuePasswordReset(store, admin, local));
  await elsewhere.person(local.email, "admin");
  expect((await refusal(redeemLink(store, { token: earlyLink, password: PASSWORD }))).code).toBe("forbidden");
});

test("a session ends with sign-out, a new password, a reset, removal or time", async ({ world }) => {
  const { store, editor, admin } = world;
  await givePassword(world, editor);
  const keeper = await enter(world, editor.email);
  const endings = [
    (session) => endSession(store, keeper, session),
    () => changePassword(store, keeper, { current: PASSWORD, next: PASSWORD }),
    async () =>
      redeemLink(store, { token: tokenOf(await issuePasswordReset(store, admin, editor)), password: PASSWORD }),
    () => world.jump(14 * DAY),
    () => removeMember(store, admin, editor),
  ];
  for (const end of endings) {
    const session = await enter(world, editor.email);
    expect(await findSession(store, session.id)).toEqual(session);
    await end(session);
    expect(await findSession(store, session.id)).toBeNull();
  }
});

test("guessing is throttled alike for real and unknown accounts, and does not lock out other sources", async ({
  world,
}) => {
  await givePassword(world, world.editor);
  for (const email of [world.editor.email, "nobody@example.com"]) {
    const guesses = await Promise.all(Array.from({ length: 7 }, () => refusal(enter(world, email, "wrong"))));
    expect(guesses.map(({ code }) => code).sort()).toEqual([
      ...Array(2).fill("rate_limited"),
      ...Array(5).fill("unauthenticated"),
    ]);
  }
  expect((await refusal(enter(world, world.editor.email))).code).toBe("rate_limited");
  expect((await enter(world, world.editor.email, PASSWORD, "192.0.2.2")).email).toBe(world.editor.email);
  expect(await world.store.read.event.count({ where: { type: "session.sign_in_failed" } })).toBe(5);
});
