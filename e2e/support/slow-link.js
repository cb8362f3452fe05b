import { expect } from "@playwright/test";

/** Keeps the page's requests that match `pattern` from being sent until `release` is called. */
export async function holdBack(page, pattern) {
  const hold = { urls: [] };
  const released = new Promise((resolve) => (hold.release = resolve));
  await page.route(pattern, async (route) => {
    hold.urls.push(route.request().url());
    await released;
    await route.continue();
  });
  return hold;
}

/** Holds back the page's reads during `act`, so that what it clicks reaches the server before it can know better. */
export async function whileUninformed(page, act) {
  const reads = await holdBack(page, "**/api/ui/**");
  // A card has one such read at a time, so once it is held no earlier one is still on its way.
  await expect.poll(() => reads.urls).toContainEqual(expect.stringMatching(/\/status$/));
  await act();
  reads.release();
}
