// The other end of heavy.ts. It does no background work.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { parentPort, workerData } from "node:worker_threads";
import { attemptsEnded } from "@/lib/proposals/execution/attempt";
import { openStore } from "@/lib/store/open";
import { serveStore } from "@/lib/store/store";
import { checkDatabase } from "@/lib/store/watch";
import { serveApi } from "./api";

const store = await openStore(workerData);
await checkDatabase(store);
serveStore(store);

const server = createServer({ keepAliveTimeout: 0 }, (request, response) =>
  serveApi(request, response).catch(() => response.destroy()),
);
await once(server.listen(0, "127.0.0.1"), "listening");
parentPort?.postMessage((server.address() as AddressInfo).port);

parentPort?.once("message", async () => {
  await attemptsEnded(store);
  await store.close();
  process.exit(0);
});
