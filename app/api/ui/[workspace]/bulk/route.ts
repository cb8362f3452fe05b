import { browserRoute } from "@/lib/api/browser";
import { readJson } from "@/lib/api/request";
import { json } from "@/lib/api/respond";
import { stringifyJson } from "@/lib/core/json/stringify";
import { previewBulk } from "@/lib/inbox/bulk-preview";

/** A POST only because the list is long. It changes nothing. */
export const POST = browserRoute(async ({ store, person, request }) => {
  const lines = await previewBulk(store, person, await readJson(request));
  return json(stringifyJson(lines.map((line) => ({ ...line }))));
});
