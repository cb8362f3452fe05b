import { timingSafeEqual } from "node:crypto";
import { collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { sha256 } from "../core/digest";
import { STATUSES } from "../core/lifecycle/status";
import { Refusal } from "../core/refusal";
import { bucketsIn, countsByStatus } from "../inbox/buckets";
import type { Row } from "../store/database";
import type { Store } from "../store/store";
import { perStore } from "../store/store";
import { readBearer } from "./request";
import { json } from "./respond";

const metricsOf = perStore("metrics", (store) => {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });

  /** A gauge that is read from the database at each scrape, and so is the same on every node. */
  function gauge(
    name: string,
    help: string,
    label: string,
    read: (workspace: Row.Workspace) => Promise<Record<string, number>>,
  ) {
    new Gauge({
      name,
      help,
      registers,
      labelNames: ["workspace", label],
      async collect() {
        this.reset();
        // The node's own figures matter most when the database is away.
        if (store.isAway) return;
        for (const workspace of await store.read.workspace.findMany()) {
          for (const [value, count] of Object.entries(await read(workspace)))
            this.set({ workspace: workspace.slug, [label]: value }, count);
        }
      },
    });
  }

  gauge("countersign_proposals", "Proposals, by status.", "status", async ({ id }) => ({
    ...Object.fromEntries(STATUSES.map((status) => [status, 0])),
    ...countsByStatus(await bucketsIn(store, id)),
  }));
  gauge(
    "countersign_events_behind",
    "Audit events that a follower has yet to deal with.",
    "follower",
    async ({ lastSeq, notifiedSeq, indexedSeq, countedSeq }) => ({
      deliveries: lastSeq - notifiedSeq,
      search: lastSeq - indexedSeq,
      insights: lastSeq - countedSeq,
    }),
  );
  gauge("countersign_deliveries_waiting", "Deliveries that have yet to succeed.", "kind", async ({ id }) => {
    const rows = await store.read.delivery.groupBy({
      by: ["kind"],
      where: { workspaceId: id, dueAt: { not: null } },
      _count: true,
    });
    return Object.fromEntries(rows.map(({ kind, _count: count }) => [kind, count]));
  });
  new Gauge({
    name: "countersign_database_up",
    help: "Whether this node reaches the database.",
    registers,
    collect() {
      this.set(store.isAway ? 0 : 1);
    },
  });

  const requests = new Histogram({
    name: "countersign_request_seconds",
    help: "Time to answer a request. Long polls and streams are in it.",
    registers,
    labelNames: ["method", "route", "status"],
    buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10, 60],
  });
  return { registry, requests };
});

export function countRequest(
  store: Store,
  labels: { method: string; route: string; status: number },
  seconds: number,
): void {
  metricsOf(store).requests.observe(labels, seconds);
}

export async function serveMetrics(store: Store, request: Request): Promise<Response> {
  const digestOf = (text = "") => Buffer.from(sha256(text));
  if (!timingSafeEqual(digestOf(readBearer(request)), digestOf(store.config.metricsToken))) {
    throw new Refusal("unauthenticated", "Send COUNTERSIGN_METRICS_TOKEN as Authorization: Bearer TOKEN.");
  }
  const { registry } = metricsOf(store);
  return json(await registry.metrics(), 200, { "content-type": registry.contentType });
}
