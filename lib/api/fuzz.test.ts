import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect } from "vitest";
import { parse } from "yaml";
import { ROUTES } from "@/bin/generated/routes";
import { withValueAt } from "../core/json/leaves";
import { Refusal } from "../core/refusal";
import { readCard } from "../inbox/card";
import { listProposals } from "../inbox/list";
import { indexer } from "../inbox/search";
import { dispatcher } from "../notify/dispatch";
import { verifyStore } from "../reports/verify-store";
import { explainProposal } from "../reports/why";
import { statsCounter } from "../stats/count-events";
import { followOnce } from "../store/follow";
import { client } from "../testing/client.js";
import { refund } from "../testing/envelopes.js";
import { test } from "../testing/served";
import { connectTracker } from "../testing/tracker";
import { shapeOf } from "./json-schema";
import { operationsIn } from "./operation";

const AWKWARD = [
  ...[
    "",
    " ",
    "\0",
    "\ud83d",
    "__proto__",
    "constructor",
    "%_\\",
    "a".repeat(3_000),
    "../..",
    "http://",
    "*",
    "1e999",
    "-1",
  ],
  ...["files", "inbox", "plan", "write", "withdraw", "0001-01-01T00:00:00Z", "9999-12-31T23:59:59Z", "wrp://1"],
  ...[
    null,
    true,
    0,
    -1,
    0.5,
    2 ** 31,
    2 ** 53,
    1e300,
    [],
    [null],
    [[]],
    {},
    JSON.parse('{"__proto__":{"a":1}}'),
    { toString: 1 },
  ],
];
const anything = fc.oneof(
  { weight: 3, arbitrary: fc.constantFrom(...AWKWARD) },
  fc.jsonValue({ maxDepth: 2, stringUnit: "binary" }),
);

/** A valid document with a few values replaced, which gets much further in than noise would. */
function mutationsOf(documents) {
  const pathsIn = (value, path = []) => [
    path,
    ...Object.entries(typeof value === "object" ? (value ?? {}) : {}).flatMap(([key, item]) =>
      pathsIn(item, [...path, key]),
    ),
  ];
  return fc
    .constantFrom(...documents)
    .chain((document) =>
      fc
        .array(fc.tuple(fc.constantFrom(...pathsIn(document).slice(1)), anything), { minLength: 1, maxLength: 3 })
        .map((edits) =>
          edits
            .sort(([a], [b]) => b.length - a.length)
            .reduce((result, [path, value]) => withValueAt(result, path, value), document),
        ),
    );
}

const examples = readdirSync("examples/envelopes").map((file) =>
  JSON.parse(readFileSync(`examples/envelopes/${file}`, "utf8")),
);
const ENVELOPES = [
  ...examples.map((one) =>
    one.target_system ? one : { target_system: { name: "plan", operation: "review" }, action: {}, plan: one },
  ),
  refund({
    goal: { id: 1, name: "g" },
    priority: "low",
    callback_url: "https://example.com/a",
    log_destination: { type: "a", record: 1 },
    idempotency_key: "k",
  }),
  {
    target_system: { name: "files", operation: "write" },
    action: { files: [{ path: "artifacts/a.md", text: "a", base_version: null }] },
  },
  { target_system: { name: "inbox", operation: "withdraw" }, action: { target_proposal_id: 1 } },
  {
    summary: "s",
    target_system: { name: "tracker", operation: "memory_cleanup" },
    action: { memory_ids_to_delete: [1, 2] },
  },
];

test("no envelope gets a 500, and whatever is taken can be shown, explained, found and counted", async ({
  api,
  world,
  database,
}) => {
  const { store, editor, operator } = world;
  store.config.rateLimit = 0;
  const { tracker, settings } = await connectTracker(world, database.folder);
  const rule = {
    name: "reads",
    when: "action.amount_cents > 5 || size(changes) > 1 || record.id == 7",
    outcome: "require_approval",
  };
  await world.settings({
    ...settings,
    default: "require_approval",
    rules: [rule],
    callbacks: [{ prefix: "https://example.com/", secret: "S" }],
  });
  const agent = client(api.url, await api.key("fuzz", { scopes: ["propose", "files:write"] }));

  let taken = 0;
  await fc.assert(
    fc.asyncProperty(mutationsOf(ENVELOPES), async (envelope) => {
      const { status, body } = await agent.post(
        "/proposals",
        JSON.stringify(envelope).replace(/"(idempotency_key|proposal_id)":"/g, `$&${taken}`),
      );
      expect(status).toBeLessThan(500);
      if (status !== 201) return;
      taken += 1;
      await Promise.all([
        readCard(store, editor, body.id),
        explainProposal(store, editor, body.id),
        listProposals(store, editor, { q: body.title.slice(0, 50) }),
      ]);
    }),
    { seed: 11, numRuns: 700, endOnFailure: true },
  );
  expect(taken).toBeGreaterThan(70);
  for (const follower of [dispatcher, indexer, statsCounter]) await followOnce(store, follower);
  const { lastSeq, ...cursors } = await store.read.workspace.findFirst();
  expect(cursors).toMatchObject({ indexedSeq: lastSeq, countedSeq: lastSeq });
  expect(await verifyStore(store, operator)).toMatchObject({ count: lastSeq });
  tracker.close();
});

test("any settings are either refused with a reason, or work", async ({ world }) => {
  const documented = ["policy", "databases", "integrations", "files"].flatMap((page) =>
    [...readFileSync(`docs/${page}.md`, "utf8").matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => parse(text)),
  );
  const outcomes = { applied: 0, refused: 0 };
  const refused = (error) => {
    if (!(error instanceof Refusal)) throw error;
    return "refused";
  };
  await fc.assert(
    fc.asyncProperty(
      fc.oneof({ weight: 9, arbitrary: mutationsOf(documented) }, fc.string({ unit: "binary-ascii" })),
      async (settings) => {
        const outcome = await world.settings(settings).then(() => "applied", refused);
        outcomes[outcome] += 1;
        if (outcome === "applied") await world.submit().catch(refused);
      },
    ),
    { seed: 12, numRuns: 700, endOnFailure: true },
  );
  expect(Math.min(outcomes.applied, outcomes.refused)).toBeGreaterThan(20);
});

test("no value of a query parameter gets a 500", async ({ api, world }) => {
  world.store.config.rateLimit = 0;
  await world.submit();
  const admin = client(api.url, await api.token("admin@example.com"));
  const values = [
    ...AWKWARD.filter((value) => typeof value === "string" && value.isWellFormed()),
    ...["0.999999999999999.1", "0.0.999999999", "0000-01-01", "9999-12-31T23:59:59-12:00", "2147483648"],
  ];
  const queries = operationsIn(ROUTES).filter(({ query }) => query);
  expect(queries.length).toBeGreaterThan(4);
  for (const { path, query } of queries) {
    const url = path.replace("/api/v1", "").replace("{id}", "999").replace("{path}", "a");
    const others = Object.hasOwn(shapeOf(query), "sort") ? ["", "&sort=expiry", "&q=a"] : [""];
    for (const name of Object.keys(shapeOf(query))) {
      for (const search of values.flatMap((value) =>
        others.map((other) => `${name}=${encodeURIComponent(value)}${other}`),
      )) {
        expect((await admin.get(`${url}?${search}`)).status, `${url}?${search}`).toBeLessThan(500);
      }
    }
  }
});
