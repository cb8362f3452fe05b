import { openApiDocument } from "@/lib/api/openapi/document";
import { operation } from "@/lib/api/operation";
import { json } from "@/lib/api/respond";
import { openRoute } from "@/lib/api/route";

export const GET = operation(
  { id: "getOpenApi", summary: "This document", answer: "Document", isOpen: true },
  openRoute(async (store, _request, _params, routes) => json(JSON.stringify(openApiDocument(store.url, routes)))),
);
