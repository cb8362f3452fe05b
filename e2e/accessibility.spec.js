import { readFileSync } from "node:fs";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { refund } from "../lib/testing/envelopes.js";
import { button, expect, test } from "./support/fixtures.js";
import { ROOT } from "./support/installation.js";

const PAGES = [
  ...["audit", "files", "insights", "insights?agent=bot", "proposals?group=agent", "record?type=file&id=a.txt"],
  ...["members", "keys", "policy", "deliveries", "workspaces", "tokens", "account"].map((tab) => `settings/${tab}`),
];

for (const [colorScheme, viewport] of [
  ["light", { width: 1440, height: 900 }],
  ["dark", { width: 390, height: 844 }],
]) {
  test(`axe finds nothing, and nothing overflows, in the ${colorScheme} theme at ${viewport.width} px`, async ({
    site,
  }) => {
    for (const name of ["email", "rows"]) {
      await site.agent.propose(readFileSync(join(ROOT, `examples/envelopes/${name}.json`), "utf8"));
    }
    await site.agent.propose(
      refund({ summary: "W".repeat(300), changes: [{ kind: "file", path: "a.txt", before: "a b\n", after: "a c\n" }] }),
    );
    const page = await site.browse("admin", undefined, { colorScheme, viewport });

    async function check(path, open) {
      await page.goto(site.url + path, { waitUntil: "networkidle" });
      if (open) await button(page, open).click();
      if (open) await expect(page.getByRole("dialog")).toBeVisible();
      const { violations } = await new AxeBuilder({ page }).analyze();
      expect
        .soft(
          violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
          path,
        )
        .toEqual([]);
      const overflow = await page.evaluate(() =>
        Math.max(
          ...[...document.querySelectorAll("html, .overflow-y-auto")].map((box) => box.scrollWidth - box.clientWidth),
        ),
      );
      expect.soft(overflow, path).toBe(0);
    }
    for (const path of ["proposals", "proposals/1", "proposals/2", "proposals/3", ...PAGES]) {
      await check(`/w/default/${path}`);
    }
    await check("/w/default/proposals/1", "Edit");
    await check("/w/default/settings/policy", "Add a rule");
    await check("/sign-in");
  });
}
