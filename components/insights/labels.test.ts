import { expect, test } from "vitest";
import { asDuration } from "./labels";

test("a time is shown in two units, so that 112 seconds are not one minute", () => {
  expect([40_000, 112_000, 5_400_000].map(asDuration)).toEqual(["40 s", "1 min 52 s", "1 h 30 min"]);
});
