import { randomUUID } from "node:crypto";
import { counters, KIND } from "./kind";

export default function setUp() {
  const board = randomUUID();
  const settingsFor = (counter) => ({
    targets: { scores: { kind: KIND, board } },
    capabilities: { score: { target: "scores", agents: ["*"], counter, args: { amount: "integer" } } },
  });
  return {
    settings: settingsFor("home"),
    retargeted: settingsFor("away"),
    envelope: { target_system: { name: "scores", operation: "score" }, action: { amount: 1 } },
    timesApplied: () => (counters.get(`${board}/home`) ?? 0) % 100,
    interfere: () => counters.set(`${board}/home`, 100),
  };
}
