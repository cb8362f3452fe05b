import { parseJson } from "../core/json/parse";
import { runExecutor } from "../execution/executor";
import { invokeCapability } from "../proposals/capabilities";
import { executeProposal } from "../proposals/execute";
import { undoProposal } from "../proposals/undo";
import { waitForProposal } from "../proposals/wait";
import { prepareTarget } from "../targets/prepare";
import { setSecret } from "../workspace/secrets";
import { billingDatabase, billingSettings } from "./targets.js";
import { test } from "./world";

/** A `test` whose `billing` is a real database on this engine, set up as a target with north's agent. */
export function testOn(engine) {
  return test.extend({
    async billing({ world, database }, use) {
      const { store, operator, view } = world;
      const target = await billingDatabase(engine, database.folder);
      const point = (value) => setSecret(store, operator, { name: "BILLING_URL", value });
      async function configure(changes) {
        await world.settings(billingSettings(changes));
        return prepareTarget(store, operator, "billing");
      }
      await point(target.url);
      await configure();
      const agent = await world.newAgent("north", { tenant: "north", principal: "al@example.com" });

      const stop = new AbortController();
      const executors = [];
      const call = (name, args, fields = {}, by = agent) =>
        view(invokeCapability(store, by, name, { args: typeof args === "string" ? parseJson(args) : args, ...fields }));
      const execute = ({ id }, input = {}, by = agent) => view(executeProposal(store, by, id, input));
      await use({
        ...{ ...target, agent, point, configure, call, execute },
        startExecutor: () => executors.push(runExecutor(store, stop.signal)),
        outcome: ({ id }) => view(waitForProposal(store, agent, id, { wait: 40 })),
        commit: async (proposal) => execute(await world.approve(await proposal), {}, world.admin),
        undo: ({ id }, by = world.editor) => view(undoProposal(store, by, id, {})),
      });
      stop.abort();
      await Promise.all(executors);
      await target.close();
    },
  });
}
