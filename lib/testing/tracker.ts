import { readFileSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { parse } from "yaml";
import { prepareTarget } from "../targets/prepare";
import { setSecret } from "../workspace/secrets";

/** Sets a world up as the engineering example's README does. */
export async function connectTracker(world, folder) {
  const example = (file) => readFileSync(`examples/engineering/${file}`, "utf8");
  const tracker = new Sqlite(`${folder}/tracker.db`).exec(example("tracker.sql"));
  await setSecret(world.store, world.operator, { name: "TRACKER_URL", value: `file:${tracker.name}` });
  await world.settings(example("settings.yaml"));
  await prepareTarget(world.store, world.operator, "tracker");
  return { tracker, settings: parse(example("settings.yaml")) };
}
