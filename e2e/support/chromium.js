/** The npm scripts name the Chromium that they found on PATH. Without one, Playwright uses its own. */
export const launchOptions = {
  executablePath: process.env.COUNTERSIGN_TEST_CHROMIUM || undefined,
  args: ["--disable-quic"],
};
