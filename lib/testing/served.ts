import { once } from "node:events";
import { createServer } from "node:http";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { ROUTES } from "@/bin/generated/routes";
import { apiFor } from "../server/api";
import { serveStore } from "../store/store";
import { createKey } from "../workspace/keys";
import { createToken } from "../workspace/tokens";
import { test as base } from "./connected";

/** A `test` whose `api` is this world's real route table on loopback. `api.meddle` may spoil a request's answer. */
export const test = base.extend({
  async api({ world: { store, operator } }, use) {
    serveStore(store);
    const { serve } = apiFor(ROUTES);
    const server = createServer((request, response) => {
      api.meddle(request, response);
      void serve(request, response);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const url = `http://127.0.0.1:${server.address().port}`;
    const clients = [];
    const api = {
      url,
      meddle() {},
      key: (agent, options = {}) => createKey(store, operator, { agent, ...options }),
      token: (email = "editor@example.com") => createToken(store, operator, { email }),
      async mcp(key, options = {}) {
        const client = new Client({ name: "test", version: "1" }, options);
        const requestInit = { headers: { authorization: `Bearer ${key}` } };
        await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/api/mcp`), { requestInit }));
        clients.push(client);
        return Object.assign(client, {
          call: async (name, args = {}) =>
            JSON.parse((await client.callTool({ name, arguments: args })).content[0].text),
          toolNames: async () => (await client.listTools()).tools.map(({ name }) => name),
        });
      },
    };
    await use(api);
    for (const client of clients) await client.close();
    store.feed.drain();
    server.close().closeAllConnections();
  },
});
