import { readdirSync, readFileSync } from "node:fs";
import { validate } from "@readme/openapi-parser";
import Ajv from "ajv/dist/2020";
import { expect } from "vitest";
import { ROUTES } from "@/bin/generated/routes";
import { client } from "../../testing/client.js";
import { refund } from "../../testing/envelopes.js";
import { test } from "../../testing/served";
import { ANSWERS } from "./answers";

const documentAt = async ({ url }, name) => (await fetch(`${url}/api/v1/${name}`)).json();

test("the document is valid OpenAPI 3.1, and has every route and no other", async ({ api }) => {
  const document = await documentAt(api, "openapi.json");
  const routed = Object.entries(ROUTES)
    .filter(([path]) => path !== "/api/mcp" && path !== "/metrics")
    .flatMap(([path, handlers]) =>
      Object.keys(handlers).map((method) => `${method} ${path.replace(/\[\.*(\w+)\]/g, "{$1}")}`),
    );
  const documented = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  expect(documented.sort()).toEqual(routed.sort());
  expect(await validate(document)).toMatchObject({ valid: true });
});

test("the envelope's schema takes the examples, and refuses what the server does", async ({ api }) => {
  const fits = new Ajv({ strict: false }).compile(await documentAt(api, "envelope.schema.json"));
  const examples = readdirSync("examples/envelopes").map((file) =>
    JSON.parse(readFileSync(`examples/envelopes/${file}`, "utf8")),
  );
  for (const envelope of examples.filter(({ target_system }) => target_system))
    expect([fits(envelope), fits.errors]).toEqual([true, null]);
  for (const wrong of [
    { action: undefined },
    { action: "{}" },
    { state_recheks: [] },
    { confidence: 101 },
    { target_system: { name: "a" } },
  ]) {
    expect(fits(refund(wrong))).toBe(false);
  }
});

test("real answers have exactly the fields that the document gives them", async ({ api, world }) => {
  const agent = client(api.url, await api.key("all", { scopes: ["propose", "files:write"] }));
  const proposal = await agent.propose(refund({ state_rechecks: [{ condition: "open" }] }));
  const { id, hash } = await world.approve(proposal);
  await agent.post(`/proposals/${id}/comments`, { text: "Starting." });
  await agent.post(`/proposals/${id}/claim`, { claim_id: "c", hash, rechecks: [{ condition: "open", passed: true }] });
  const write = { target_system: { name: "files", operation: "write" }, action: { path: "artifacts/a", text: "a" } };
  for (const [name, { body }] of [
    ["Proposal", { body: proposal }],
    ["Proposal", await agent.post(`/proposals/${id}/result`, { claim_id: "c", outcome: "succeeded", result: 1 })],
    ["Proposal", await agent.post("/proposals", write)],
    ["Error", await agent.post(`/proposals/${id}/claim`, { claim_id: "d", hash })],
    ["Error", await agent.post("/proposals", {})],
    ["ProposalPage", await agent.get("/proposals")],
    ["Bundle", await agent.get(`/proposals/${id}/bundle`)],
    ["FilePage", await agent.get("/files")],
    ["File", await agent.get("/files/artifacts/a")],
  ]) {
    expect(ANSWERS[name].parse(body)).toEqual(body);
  }
});
