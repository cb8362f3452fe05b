import base from "../playwright.config.js";

export default { ...base, testIgnore: [], outputDir: "../../test-results", timeout: 240_000 };
