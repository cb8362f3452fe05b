import { expect } from "vitest";
import { readConfig } from "../store/config";
import { test } from "../testing/connected";
import { mayReach } from "./address-guard";
import { post } from "./client";

const call = (store, url, timeout = 5_000) => post(store, { url, headers: {}, body: "{}", timeout });

test.for([
  ...["127.0.0.1", "127.8.8.8", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "100.64.0.1", "169.254.169.254"],
  ...["224.0.0.1", "255.255.255.255", "::1", "::", "fe80::1", "fd00::1", "::ffff:10.0.0.1", "::7f00:1"],
  ...["64:ff9b::a00:1", "2002:a00:1::"],
])("%s is private", (address) => {
  expect(mayReach({ host: "hooks.example.com", port: 443, address }, [])).toBe(false);
});

test("a public address needs no listing, and a private one needs its own host and port", () => {
  const reach = (address, allowed) => mayReach({ host: "n8n.internal", port: 5678, address }, allowed);
  expect([reach("93.184.215.14", []), reach("2606:4700::1111", [])]).toEqual([true, true]);
  expect([reach("10.0.0.7", ["n8n.internal:5678"]), reach("::1", ["[::1]:5678"])]).toEqual([true, true]);
  expect(reach("10.0.0.7", ["n8n.internal:80", "10.0.0.8:5678"])).toBe(false);
});

test("the list is read as people write it, and an entry without a port is refused", () => {
  const read = (list) => readConfig({ COUNTERSIGN_ALLOWED_HOSTS: list }).allowedHosts;
  expect(read("N8N:5678, http://localhost:80/ [::1]:9")).toEqual(["n8n:5678", "localhost:80", "[::1]:9"]);
  expect(() => read("localhost")).toThrow("localhost must be a host and a port");
});

test("an unlisted loopback server is never called, however its address is spelt", async ({ world, receiver }) => {
  const { port } = new URL(receiver.url);
  for (const host of ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"]) {
    expect(await call(world.store, `http://${host}:${port}/`)).toEqual({
      kind: "not_sent",
      problem: expect.stringContaining(
        `:${port} is a private address. To allow it, add it to COUNTERSIGN_ALLOWED_HOSTS`,
      ),
    });
  }
  expect(receiver.calls).toEqual([]);
});

test("it follows no redirect, caps the reply, and gives up on silence", async ({ world: { store }, receiver }) => {
  store.config.allowedHosts.push(receiver.host);
  receiver.answer = ({ response }) => void response.writeHead(307, { location: "/elsewhere" }).end();
  expect(await call(store, receiver.url.replace("127.0.0.1", "localhost"))).toMatchObject({ status: 307 });
  expect(receiver.calls).toHaveLength(1);

  receiver.answer = () => [200, "x".repeat(2_000_000)];
  expect(await call(store, receiver.url)).toEqual({ kind: "unanswered", problem: "The answer was over 1 MB." });
  receiver.answer = () => undefined;
  expect(await call(store, receiver.url, 200)).toEqual({ kind: "unanswered", problem: "No answer came within 0.2 s." });
});
