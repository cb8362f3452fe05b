import { client } from "../lib/testing/client.js";
import { connectBilling, ENGINES } from "../lib/testing/targets.js";
import { button, completeDialog, expect, test } from "./support/fixtures.js";

async function approved(installation, url, billing, capability, args) {
  await installation.run(["user", "add", "editor@example.com", "--role", "editor"]);
  const editor = client(url, await installation.run(["token", "create", "editor@example.com"]));
  const { body } = await client(url, billing.key).post(`/capabilities/${capability}`, { args });
  expect((await editor.post(`/proposals/${body.id}/decisions`, { verdict: "approve", hash: body.hash })).status).toBe(
    200,
  );
}

for (const engine of ENGINES) {
  test(`on ${engine}, a reviewer waives three of four fees, sees them in the database, and undoes it`, async ({
    site,
  }) => {
    const billing = await connectBilling(site, engine);
    const { status, body } = await client(site.url, billing.key).post("/capabilities/waive", {
      args: { ids: [1, 2, 3, 4], note: "outage" },
    });
    expect(status).toBe(201);
    const page = await site.browse("editor", body.url);
    const card = page.getByRole("article");
    await expect(card).toContainText("Read from the database");
    await button(page, "Check now").click();
    await expect(card.getByRole("listitem").filter({ hasText: "The rows are unchanged" })).toContainText("Held");

    await page.getByLabel("Include id 4").uncheck();
    await expect(card).toContainText("3 of 4 rows selected");
    await button(page, "Approve 3 rows and run").click();
    await expect(card).toContainText("Executed · it ran once");
    expect(await billing.fees()).toBe("0 0 0 400 500");

    await button(page, "Undo").click();
    await completeDialog(page, "Undo");
    await expect(card).toContainText(/This undoes #1.*0 → 100/s);
    await billing.run("UPDATE invoices SET status = 'paid' WHERE id = 2");
    await button(page, "Approve and run").click();
    await expect(card.getByRole("group", { name: "Changed since it was staged" })).toContainText(
      /id 2statusopenpaidNo change/,
    );
    expect(await billing.fees()).toBe("0 0 0 400 500");
    await expect(button(page, "Approve 2 rows and run")).toBeEnabled();
    await button(page, "Restage").click();
    await button(page, "Approve and run").click();
    await expect(card).toContainText("Executed · it ran once");
    expect(await billing.fees()).toBe("100 200 300 400 500");
    await billing.close();
  });

  test(`on ${engine}, twenty executes at once on two processes give one write and one receipt`, async ({
    installation,
  }) => {
    const billing = await connectBilling(installation, engine, { waive: { commit: "manual" } });
    const servers = await Promise.all([installation.serve(), installation.serve()]);
    await approved(installation, servers[0].url, billing, "waive", { ids: [1] });
    expect(await billing.fees()).toBe("100 200 300 400 500");

    const answers = await Promise.all(
      Array.from({ length: 20 }, (_none, index) =>
        client(servers[index % 2].url, billing.key).post("/proposals/1/execute"),
      ),
    );
    expect(answers.map(({ body }) => body.code ?? body.status).sort()).toEqual([
      ...Array(19).fill("already_executed"),
      "executed",
    ]);
    expect(new Set(answers.map(({ body }) => body.execution.receipt.id)).size).toBe(1);
    expect([await billing.fees(), await billing.receipts()]).toEqual(["0 200 300 400 500", ["committed"]]);
    await billing.close();
  });

  test(`on ${engine}, a kill between the target's commit and our record of it ends as executed, once`, async ({
    installation,
  }) => {
    const billing = await connectBilling(installation, engine);
    // Keeps the server from recording the commit, so that the kill is sure to fall in the gap.
    await installation.sql(
      `CREATE UNIQUE INDEX gap ON "Event" ("proposalId") WHERE "type" IN ('proposal.created', 'proposal.executed')`,
    );
    const doomed = await installation.serve();
    await approved(installation, doomed.url, billing, "credit", { amount: 5 });
    await expect.poll(billing.receipts).toEqual(["committed"]);
    await doomed.stop("SIGKILL");
    expect(await installation.sql('SELECT "status" FROM "Proposal"')).toEqual([{ status: "executing" }]);

    await installation.sql("DROP INDEX gap");
    const { body } = await client((await installation.serve()).url, billing.key).get("/proposals/1?wait=60");
    expect(body).toMatchObject({ status: "executed", execution: { result: { keys: [{ id: 1 }] } } });
    expect(await billing.column("SELECT id FROM credits")).toEqual(["1"]);
    expect(await installation.run(["audit", "verify"])).toContain("Verified");
    await billing.close();
  });
}

test("a delete shows what it cascades to, and unticking a child leaves out its whole family", async ({ site }) => {
  const billing = await connectBilling(site, "sqlite");
  await billing.run(`CREATE TABLE parts (id integer PRIMARY KEY, invoice integer REFERENCES invoices ON DELETE CASCADE);
    INSERT INTO parts VALUES (11, 1), (12, 1), (21, 2)`);
  const { body } = await client(site.url, billing.key).post("/capabilities/remove", { args: { ids: [1, 2] } });
  const page = await site.browse("editor", body.url);
  await expect(page.getByRole("group", { name: "parts" })).toContainText("3 rows deleted, by a foreign key");
  await page.getByLabel("Include id 12").uncheck();
  await expect(page.getByLabel("Include id 1", { exact: true })).not.toBeChecked();
  await button(page, "Approve 2 rows and run").click();
  await expect.poll(() => billing.column("SELECT id FROM parts")).toEqual(["11", "12"]);
  await billing.close();
});
