import { runBackgroundWork } from "../server/background";
import { setSecret } from "../workspace/secrets";
import { SIGNING_SECRET, startReceiver } from "./receiver.js";
import { test as base } from "./world";

export const POLLING = { timeout: 30_000, interval: 20 };

/** A `test` whose node may call `receiver`, holds its signing secret, and runs what a server runs in the background. */
export const test = base.extend({
  async receiver({}, use) {
    const receiver = await startReceiver();
    await use(receiver);
    await receiver.close();
  },

  async background({ world: { store, operator }, receiver }, use) {
    store.config.allowedHosts.push(receiver.host);
    await setSecret(store, operator, { name: "SIGNING", value: SIGNING_SECRET });
    const stops = [];
    await use((node = store) => {
      node.config.allowedHosts = store.config.allowedHosts;
      const stop = new AbortController();
      const work = runBackgroundWork(node, stop.signal);
      stops.push(() => stop.abort() ?? work);
      return stops.at(-1);
    });
    await receiver.close();
    for (const stop of stops) await stop();
  },
});
