import { envelopeDocument } from "@/lib/api/openapi/document";
import { operation } from "@/lib/api/operation";
import { json } from "@/lib/api/respond";
import { openRoute } from "@/lib/api/route";

export const GET = operation(
  { id: "getEnvelopeSchema", summary: "The envelope's JSON Schema", answer: "Document", isOpen: true },
  openRoute(async () => json(JSON.stringify(envelopeDocument()))),
);
