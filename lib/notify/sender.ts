import type { Row } from "../store/database";
import type { Store } from "../store/store";
import type { Snapshot } from "../workspace/snapshot";

/** One node's turn on a lane. */
export interface Round {
  store: Store;
  snapshot: Snapshot;
  receiver: string;
  deliveries: Row.Delivery[];
  streak: number;
  /** How long ago the lane's last pause ended. */
  idleFor: number;
}

/** One that is `waiting` has failed, and is tried again. */
export interface Tried {
  delivery: Row.Delivery;
  status: "delivered" | "waiting" | "dropped";
  answer: string | null;
}

/** Sends some of a round's deliveries, and says how long its receiver is then left alone. */
export type Sender = (round: Round) => Promise<{ results: Tried[]; streak: number; pause: number }>;
