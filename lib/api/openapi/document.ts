import { envelopeSchema } from "../../core/envelope/schema";
import { jsonSchemaOf } from "../json-schema";
import type { Operation } from "../operation";
import { operationsIn } from "../operation";
import type { RouteTable } from "../route";
import { ANSWERS } from "./answers";

const jsonOf = (schema: object) => ({ content: { "application/json": { schema } } });
const named = (name: string) => jsonOf({ $ref: `#/components/schemas/${name}` });

const IDEMPOTENCY_KEY = { name: "Idempotency-Key", in: "header", schema: { type: "string" } };
const EXPORT = { content: { "application/x-ndjson": {}, "text/csv": {} } };

function describe(
  path: string,
  { id, summary, body, query, answer = "Proposal", creates, takesIdempotencyKey, isOpen }: Operation,
) {
  const content = answer === "export" ? EXPORT : named(answer);
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  const inQuery = Object.entries((query && jsonSchemaOf(query).properties) ?? {}).map(([name, schema]) => ({
    name,
    in: "query",
    schema,
  }));
  return {
    operationId: id,
    summary,
    parameters: [...inPath, ...inQuery, ...(takesIdempotencyKey ? [IDEMPOTENCY_KEY] : [])],
    ...(body && {
      requestBody: { required: true, ...(body === envelopeSchema ? named("Envelope") : jsonOf(jsonSchemaOf(body))) },
    }),
    responses: {
      ...(creates && { 201: { description: "A new proposal", ...content } }),
      200: { description: creates ? "The proposal that this repeats" : "Done", ...content },
      default: { description: "A refusal", ...named("Error") },
    },
    ...(isOpen && { security: [] }),
  };
}

export function openApiDocument(url: string, routes: RouteTable) {
  const paths: Record<string, object> = {};
  for (const { method, path, ...operation } of operationsIn(routes)) {
    paths[path] = { ...paths[path], [method.toLowerCase()]: describe(path, operation) };
  }
  const schemas = Object.entries({ Envelope: envelopeSchema, ...ANSWERS }).map(([name, schema]) => [
    name,
    jsonSchemaOf(schema),
  ]);
  return {
    openapi: "3.1.0",
    info: { title: "Countersign", version: "1", license: { name: "MIT", identifier: "MIT" } },
    servers: [{ url }],
    security: [{ bearer: [] }],
    paths,
    components: {
      securitySchemes: {
        bearer: { type: "http", scheme: "bearer", description: "An agent key, or a personal token." },
      },
      schemas: Object.fromEntries(schemas),
    },
  };
}

export function envelopeDocument() {
  return {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    title: "Envelope",
    ...jsonSchemaOf(envelopeSchema),
  };
}
