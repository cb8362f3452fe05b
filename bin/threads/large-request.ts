// The other end of lib/server/large-requests.ts. It does no background work.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { parentPort, workerData } from "node:worker_threads";
import { attemptsEnded } from "@/lib/execution/attempt";
import { apiFor } from "@/lib/server/api";
import { openStore } from "@/lib/store/open";
import { serveStore } from "@/lib/store/store";
import { checkDatabase } from "@/lib/store/watch";

import { ROUTES } from "../generated/routes";

const api = apiFor(ROUTES);
const store = await openStore(workerData);
await checkDatabase(store);
serveStore(store);

const server = createServer({ keepAliveTimeout: 0 }, (request, response) =>
  api.serve(request, response).catch(() => response.destroy()),
);
await once(server.listen(0, "127.0.0.1"), "listening");
parentPort?.postMessage((server.address() as AddressInfo).port);

parentPort?.once("message", async () => {
  await attemptsEnded(store);
  await store.close();
  process.exit(0);
});
