import { once } from "node:events";
import { request as httpRequest, type IncomingMessage, type ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { Worker } from "node:worker_threads";
import { errorBody } from "../api/respond";
import { LIMITS } from "../core/limits";
import { MINUTE } from "../core/time";
import { log } from "../store/log";
import type { Store } from "../store/store";
import type { Api } from "./api";

/** Parsing, checking and hashing more than this would hold up every other request for a noticeable time. */
const LARGE_BYTES = 256 * 1024;
const IDLE_LIFE = MINUTE;

/** Waits for enough of a body that states no length to tell whether it is large, and leaves all of it to be read. */
function startsLarge(request: IncomingMessage): Promise<boolean> {
  return new Promise((resolve) => {
    function look() {
      const isLarge = request.readableLength > LARGE_BYTES;
      // Asking for more than there is takes nothing, and makes the stream buffer that much.
      if (!isLarge && !request.complete && !request.destroyed) return void request.read(LARGE_BYTES + 1);
      request.off("readable", look).off("close", look);
      resolve(isLarge);
    }
    request.on("readable", look).on("close", look);
  });
}

function isLargeRequest(request: IncomingMessage): boolean | Promise<boolean> {
  const { authorization, "content-length": length, "transfer-encoding": encoding } = request.headers;
  if (authorization === undefined) return false;
  return encoding ? startsLarge(request) : Number(length) > LARGE_BYTES && Number(length) <= LIMITS.bodyBytes;
}

/**
 * Hands requests with large bodies to a thread that is a node of its own: it has the same routes, on the same
 * database. It is started by the first such request, and ends when it has been idle.
 */
export function largeRequestWorker(store: Store, api: Api) {
  let thread: { worker: Worker; port: Promise<number> } | undefined;
  let underWay = 0;
  let idle: NodeJS.Timeout | undefined;

  function start() {
    const worker = new Worker(new URL("./large-request-thread.js", import.meta.url), {
      workerData: { ...store.config, url: store.url },
    });
    worker.on("error", (error) => log.error({ err: error }, "The thread for large requests failed"));
    worker.once("exit", () => {
      if (thread?.worker === worker) thread = undefined;
    });
    return { worker, port: once(worker, "message").then(([port]) => Number(port)) };
  }

  async function stop(): Promise<void> {
    const { worker } = thread ?? {};
    thread = undefined;
    if (!worker) return;
    worker.postMessage("stop");
    await new Promise((resolve) => worker.once("exit", resolve));
  }

  async function forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    thread ??= start();
    const { method, url: path, headers } = request;
    const passed = httpRequest({ host: "127.0.0.1", port: await thread.port, method, path, headers });
    response.once("close", () => passed.destroy());
    const [answer]: IncomingMessage[] = await once(
      request.pipe(passed).on("error", () => {}),
      "response",
    );
    store.feed.announceAll();
    // A refusal may come before the body has been read, and a client that is still sending would never see it.
    request.unpipe(passed).resume();
    if (answer) await pipeline(answer, response.writeHead(answer.statusCode ?? 500, answer.headers));
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    underWay += 1;
    clearTimeout(idle);
    try {
      await forward(request, response);
    } catch {
      request.resume();
      if (response.headersSent) response.destroy();
      else
        response
          .writeHead(503, { "content-type": "application/json", "retry-after": "2" })
          .end(errorBody(503, "unavailable", "The server could not finish this request. Try again shortly."));
    } finally {
      underWay -= 1;
      if (underWay === 0) idle = setTimeout(stop, IDLE_LIFE).unref();
    }
  }

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    await ((await isLargeRequest(request)) ? serve : api.serve)(request, response);
  }

  return { route, stop };
}
