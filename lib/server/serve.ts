import { addAbortListener, once } from "node:events";
import { createServer, type Server } from "node:http";
import { isIPv6 } from "node:net";
import type { RouteTable } from "../api/route";
import { finishRestore } from "../backup/finish-restore";
import { Refusal } from "../core/refusal";
import { SECOND } from "../core/time";
import { attemptsEnded } from "../execution/attempt";
import type { Config } from "../store/config";
import { log } from "../store/log";
import { announceUrl, openStore } from "../store/open";
import { serveStore } from "../store/store";
import { checkDatabase, watchDatabase } from "../store/watch";
import { needsSetUp, setUpLink } from "../workspace/set-up";
import { API_PATH, apiFor } from "./api";
import { runBackgroundWork } from "./background";
import { largeRequestWorker } from "./large-requests";
import { observerFor } from "./observe";
import { startPages } from "./pages";

/** Longer than proxies and clients keep idle connections, so it is never the server that closes one under them. */
const KEEP_ALIVE = 75 * SECOND;
/** After a restart, every waiting agent connects again at once. */
const BACKLOG = 4_096;
const DRAIN_TIME = 10 * SECOND;

interface Options {
  routes: RouteTable;
  /** Pages are compiled as they are asked for, and reload when their source changes. */
  isDevelopment?: boolean;
}

/** Serves until it is told to stop, or finds that a newer Countersign has upgraded the database. */
export async function serve(config: Config, { routes, isDevelopment = false }: Options): Promise<void> {
  const api = apiFor(routes);
  const store = await openStore(config);
  await checkDatabase(store);
  if ((await finishRestore(store)).length > 0)
    log.warn("This database is an older copy, so its open proposals have been marked for a person");
  const observe = await observerFor(store, api);
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE });
  const port = await listen(server, config).catch(async (error) => {
    await store.close();
    throw error;
  });
  const address = originOf(config.host, port);
  const announced = announceUrl(store, config.url ?? address);
  serveStore(store);

  const largeRequests = largeRequestWorker(store, api);
  const pages = startPages(store, { server, port, isDevelopment });
  server.on("request", (request, response) => {
    observe?.(request, response);
    const served = API_PATH.test(request.url ?? "")
      ? largeRequests.route(request, response)
      : pages.then((servePage) => servePage(request, response));
    served.catch((error) => {
      log.error({ err: error }, "A response failed");
      response.destroy();
    });
  });

  const stopping = new AbortController();
  // The server waits for these as it closes, but cannot close them itself.
  server.on("upgrade", (_request, socket) => {
    const listening = addAbortListener(stopping.signal, () => socket.destroy());
    socket.on("close", () => listening[Symbol.dispose]());
  });

  // Not `once`: under npm, Ctrl-C arrives twice.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stopping.abort());
  const watching = watchDatabase(store, stopping.signal);
  const background = runBackgroundWork(store, stopping.signal);
  await Promise.all([announced, pages]);
  const listening = store.url === address ? "" : ` (listening on ${address})`;
  const invitation = (await needsSetUp(store.read))
    ? `\n\nCreate the first Admin with this one-time link:\n\n  ${setUpLink(store)}\n`
    : "";
  console.log(`Countersign is ready at ${store.url}${listening}${invitation}`);

  const reason = await watching;
  if (reason) log.fatal(`Stopping. ${reason.message}`);
  stopping.abort();
  store.feed.drain();
  await Promise.all([drain(server), background]);
  await Promise.all([largeRequests.stop(), attemptsEnded(store)]);
  await store.close();
  // Next keeps timers of its own.
  process.exit(reason ? 1 : 0);
}

async function listen(server: Server, { host, port }: Config): Promise<number> {
  try {
    await once(server.listen({ port, host, backlog: BACKLOG }), "listening");
  } catch (error) {
    const code = error instanceof Error && "code" in error ? error.code : error;
    const problem =
      code === "EADDRINUSE" ? `Port ${port} is already in use` : `Cannot listen on ${host}:${port} (${code})`;
    throw new Refusal("unavailable", `${problem}: choose another with --port or PORT.`);
  }
  const address = server.address();
  return typeof address === "object" && address ? address.port : port;
}

function originOf(host: string, port: number): string {
  const reachable = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
  return new URL(`http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`).origin;
}

/** Lets requests under way finish, and closes each connection as it falls idle. */
async function drain(server: Server): Promise<void> {
  const closed = once(server.close(), "close");
  const sweep = setInterval(() => server.closeIdleConnections(), 50);
  const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_TIME);
  await closed;
  clearInterval(sweep);
  clearTimeout(deadline);
}
