import { OAuth2Server } from "oauth2-mock-server";
import { button, completeDialog, expect, signIn, test } from "./support/fixtures.js";
import { PASSWORD } from "./support/installation.js";

test("single sign-on admits the invited and the linked by issuer and subject, and nobody else", async ({
  installation,
  openPage,
}) => {
  const provider = new OAuth2Server();
  await provider.issuer.keys.generate("RS256");
  await provider.start(0, "127.0.0.1");
  provider.issuer.url = `http://127.0.0.1:${provider.address().port}`;
  let [inToken, inUserinfo] = [{}, {}];
  provider.service.on("beforeTokenSigning", ({ payload }) => Object.assign(payload, inToken));
  provider.service.on("beforeUserinfo", ({ body }) => Object.assign(body, { sub: inToken.sub }, inUserinfo));

  const env = {
    COUNTERSIGN_OIDC_ISSUER: provider.issuer.url,
    COUNTERSIGN_OIDC_CLIENT_ID: "countersign",
    COUNTERSIGN_OIDC_CLIENT_SECRET: "s",
    COUNTERSIGN_OIDC_NAME: "Acme",
  };
  await installation.run(["user", "add", "admin@example.com", "--role", "admin", "--password-stdin"], {
    input: PASSWORD,
  });
  await installation.run(["user", "add", "viewer@example.com", "--role", "viewer", "--subject", "entra-7"], { env });
  const server = await installation.serve({ env });

  async function arrive(claims, userinfo = {}, url = `${server.url}/sign-in`) {
    [inToken, inUserinfo] = [claims, userinfo];
    const page = await openPage();
    await page.goto(url);
    await button(page, "Continue with Acme").click();
    return page;
  }
  const expectIn = async (page, email) =>
    expect((await page).getByRole("navigation", { name: "Workspace" })).toContainText(email);
  const expectOut = async (page) => expect((await page).getByText("That account has no access here")).toBeVisible();
  const verified = (sub, name) => ({ sub, email: `${name}@example.com`, email_verified: true });

  const withPassword = await openPage();
  await withPassword.goto(`${server.url}/sign-in`);
  await signIn(withPassword, "admin@example.com");
  await expectIn(withPassword, "admin@example.com");

  await expectOut(arrive(verified("1", "stranger")));
  await expectOut(arrive({ ...verified("2", "admin"), email_verified: false }));
  await expectOut(arrive({ sub: "2", email: "admin@example.com" }));
  const admin = await arrive({ sub: "3" }, verified("3", "Admin"));
  await expectIn(admin, "admin@example.com");
  // Whoever chose the password is out, and the address now opens the account to no other subject.
  await expect(withPassword).toHaveURL(/sign-in/);
  await expectOut(arrive(verified("4", "admin")));
  await expectIn(arrive(verified("3", "renamed")), "admin@example.com");
  await expectIn(arrive({ sub: "entra-7" }), "viewer@example.com");

  await admin.goto(`${server.url}/w/default/settings/members`);
  await button(admin, "Invite").click();
  const invitation = await (await completeDialog(admin, "Invite", { Email: "new@example.com" }))
    .locator("code")
    .textContent();
  await expectIn(arrive(verified("5", "new"), {}, invitation), "new@example.com");
  expect(await installation.run(["user", "list"])).not.toContain("stranger");

  await installation.run(["user", "add", "editor@example.com", "--role", "editor", "--password-stdin"], {
    input: PASSWORD,
  });
  const strict = await installation.serve({ env: { ...env, COUNTERSIGN_PASSWORDS: "off" } });
  const page = await openPage();
  await page.goto(`${strict.url}/sign-in`);
  await expect(button(page, "Continue with Acme")).toBeVisible();
  await expect(page.getByLabel("Password")).toHaveCount(0);
  const { csrfToken } = await (await page.request.get(`${strict.url}/api/auth/csrf`)).json();
  await page.request.post(`${strict.url}/api/auth/callback/credentials`, {
    form: { csrfToken, email: "editor@example.com", password: PASSWORD },
  });
  expect((await page.request.get(`${strict.url}/api/ui/default/overview`)).status()).toBe(401);

  const alias = await installation.serve({
    env: { ...env, COUNTERSIGN_OIDC_ISSUER: provider.issuer.url.replace("127.0.0.1", "localhost") },
  });
  const refused = await arrive(verified("3", "admin"), {}, `${alias.url}/sign-in`);
  await expect(refused.getByText("Single sign-on did not finish")).toBeVisible();
  expect(alias.log).toContain("Set COUNTERSIGN_OIDC_ISSUER to that one");
  await provider.stop();
});
