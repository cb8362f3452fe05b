import { envelopeDocument } from "@/lib/api/openapi/document";
import { json } from "@/lib/api/respond";
import { openRoute } from "@/lib/api/route";

export const GET = openRoute(async () => json(JSON.stringify(envelopeDocument())));
