export { LosslessNumber } from "lossless-json";
export { Countersign } from "./countersign.js";
export { type GateOptions, gate, NoEffectError } from "./gate.js";
export { type CallOptions, type ConnectionOptions, CountersignError } from "./transport.js";
export type * from "./types.js";
