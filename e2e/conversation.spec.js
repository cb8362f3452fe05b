import { refund } from "../lib/testing/envelopes.js";
import { button, completeDialog, expect, test } from "./support/fixtures.js";
import { whileUninformed } from "./support/slow-link.js";

const withAmount = ({ envelope }, amount_cents) => ({ ...envelope, action: { ...envelope.action, amount_cents } });
const LARGE = {
  name: "large-refunds",
  when: "action.amount_cents > 5000",
  outcome: "escalate",
  reason: "Admins sign off above $50.",
  approvers: ["role:admin"],
};

test("two people approve", async ({ site }) => {
  await site.settings({ rules: [{ name: "two", outcome: "require_approval", approvals: 2 }] });
  const { id, url } = await site.agent.propose(refund());
  const waiting = site.agent.get(`/proposals/${id}?wait=60`);

  const first = await site.browse("editor", url);
  await button(first, "Approve").click();
  await expect(first.getByText("Added your approval to #1. It needs another.")).toBeVisible();
  await expect(first.getByRole("article")).toHaveCount(0);
  await first.goto(url);
  await expect(first.getByText("You have approved. It needs someone else too.")).toBeVisible();
  await expect(button(first, "Approve")).toBeDisabled();

  const second = await site.browse("editor2", url);
  await expect(second.getByRole("article")).toContainText("1 of 2");
  await button(second, "Approve").click();
  expect((await waiting).body.approvals.given.map(({ by }) => by.email)).toEqual([
    "editor@example.com",
    "editor2@example.com",
  ]);

  await second.goto(url);
  await button(second, "Revoke approval").click();
  await completeDialog(second, "Revoke approval");
  await expect(second.getByRole("article")).toContainText(/Waiting · nothing has run.*1 of 2/s);
});

test("a reviewer asks a question and requests changes, the agent revises, and the reviewer approves", async ({
  site,
}) => {
  const { agent } = site;
  const proposal = await agent.propose(refund());
  const path = `/proposals/${proposal.id}`;
  const page = await site.browse("editor", proposal.url);
  await expect.poll(() => site.sql('SELECT "revision" FROM "RevisionView"')).toEqual([{ revision: 1 }]);

  const question = agent.get(`${path}?wait=60`);
  await page.getByLabel("Your comment").fill("Why the full amount?");
  await button(page, "Comment").click();
  expect((await question).body.comments).toMatchObject([{ text: "Why the full amount?" }]);
  await agent.post(`${path}/comments`, { text: "The order was cancelled." });
  await expect(page.getByRole("group", { name: "Timeline" })).toContainText("The order was cancelled.");

  const verdict = agent.get(`${path}?wait=60`);
  await button(page, "Request changes").click();
  await completeDialog(page, "Request changes", { "What should change?": "Keep the shipping fee" });
  expect((await verdict).body).toMatchObject({
    status: "needs_revision",
    decision: { reason: "Keep the shipping fee" },
  });
  await expect(page.getByText("Nothing waits for you")).toBeVisible();
  // An open inbox would show revision 2 as it arrives.
  await page.goto("about:blank");
  const { body: second } = await agent.post(`${path}/revisions`, {
    hash: proposal.hash,
    envelope: withAmount(proposal, 900),
  });
  await agent.post(`${path}/revisions`, { hash: second.hash, envelope: withAmount(proposal, 800) });

  await page.goto(proposal.url);
  await expect(page.getByRole("group", { name: "Changed since revision 1, which you last saw" })).toContainText(
    "action.amount_cents1000 → 800",
  );
  await button(page, "Approve").click();
  expect((await agent.get(`${path}?wait=60`)).body).toMatchObject({ status: "approved", revision: 3 });
});

test("approving from a tab that shows an earlier revision is refused, and the tab shows what changed", async ({
  site,
}) => {
  const proposal = await site.agent.propose(refund({}, { amount_cents: 10 }));
  const page = await site.browse("editor", proposal.url);
  await expect(button(page, "Approve")).toBeEnabled();
  await whileUninformed(page, async () => {
    await site.agent.post("/proposals/1/revisions", { hash: proposal.hash, envelope: withAmount(proposal, 1000) });
    await button(page, "Approve").click();
  });

  await expect(page.getByText("has been revised since it was read, and is now at revision 2.")).toBeVisible();
  await expect(page.getByRole("group", { name: "What revision 2 changes" })).toContainText("10 → 1000");
  await expect(page.getByRole("group", { name: "Action" })).toContainText(/Amount cents10$/);
  await expect(button(page, "Approve")).toBeDisabled();
  expect((await site.agent.get("/proposals/1")).body.status).toBe("pending");
  await button(page, "Show revision 2").click();
  await expect(page.getByRole("group", { name: "Action" })).toContainText("1000");
  await expect(button(page, "Approve")).toBeEnabled();
});

test("an edit that crosses a threshold meets the stricter rule, and the agent's old diff goes", async ({ site }) => {
  await site.settings({ rules: [LARGE] });
  const { url } = await site.agent.propose(
    refund({ changes: [{ kind: "json", label: "Refunded", before: 0, after: 10 }] }, { amount_cents: 10 }),
  );
  const page = await site.browse("editor", url);
  await expect(page.getByRole("group", { name: "Refunded" })).toBeVisible();
  await page.keyboard.press("e");
  await page.getByLabel("Amount cents").fill("10,000");
  await expect(button(page, "Save and approve")).toBeDisabled();
  await page.getByLabel("Amount cents").fill("10000");
  await expect(page.getByRole("group", { name: "Your changes" })).toContainText("10 → 10000");
  await button(page, "Save and approve").click();

  await expect(page.getByRole("article")).toContainText(/Admins sign off above \$50.*no longer holds and was removed/s);
  await expect(page.getByText("This needs approval from any Admin.")).toBeVisible();
  await expect(page.getByRole("group", { name: "Refunded" })).toBeHidden();
  expect((await site.agent.get("/proposals/1")).body).toMatchObject({
    status: "pending",
    edited: true,
    policy_decision: { status: "escalate" },
  });
});

test("an edit keeps every other value's type and every other byte", async ({ site }) => {
  const action = (s, second) =>
    `{"n":5,"ok":false,"zip":"007","x":null,"s":"${s}","id":9007199254740993,"price":19.90,"file":"one\\r\\n${second}\\r\\nthree\\nfour"}`;
  const { url } = await site.agent.propose(
    `{"target_system":{"name":"crm","operation":"update"},"action":${action("a", "two")}}`,
  );
  const page = await site.browse("editor", url);
  await button(page, "Edit").click();
  await completeDialog(page, "Save and approve", { S: "b", File: "one\n2\nthree\nfour" });
  const { text, body } = await site.agent.get("/proposals/1?wait=60");
  expect(body).toMatchObject({ status: "approved", edited: true });
  expect(text).toContain(`"action":${action("b", "2")}`);
});
