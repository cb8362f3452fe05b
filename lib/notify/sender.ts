import type { Row } from "../store/database";
import type { Store } from "../store/store";
import type { Snapshot } from "../workspace/snapshot";

/** One node's turn on a queue. */
export interface DeliveryBatch {
  store: Store;
  snapshot: Snapshot;
  receiver: string;
  deliveries: Row.Delivery[];
  streak: number;
  /** How long ago the queue's last pause ended. */
  idleFor: number;
}

/** One that is `waiting` has failed, and is tried again. */
export interface DeliveryResult {
  delivery: Row.Delivery;
  status: "delivered" | "waiting" | "dropped";
  answer: string | null;
}

/** Sends some of a batch's deliveries, and says how long its receiver is then left alone. */
export type Sender = (batch: DeliveryBatch) => Promise<{ results: DeliveryResult[]; streak: number; pause: number }>;
