import base from "../playwright.config.js";

export default { ...base, testIgnore: [], outputDir: "../../test-results", workers: 1, timeout: 20 * 60_000 };
