import { refund } from "../../testing/envelopes.js";

export default async function setUp({ world }) {
  const other = await world.submit(refund());
  return {
    settings: {},
    retargeted: { inbox: { commit: "manual" } },
    envelope: { target_system: { name: "inbox", operation: "withdraw" }, action: { target_proposal_id: other.id } },
    timesApplied: async () => (await world.events(other)).filter((type) => type === "withdrawn").length,
    interfere: () => world.revise(other, refund()),
  };
}
