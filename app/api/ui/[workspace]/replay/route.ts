import { browserRoute } from "@/lib/api/browser";
import { readText } from "@/lib/api/request";
import { jsonLines } from "@/lib/api/respond";
import { replaySettings } from "@/lib/reports/replay";

/**
 * A POST only because the draft is long. It changes nothing, and streams its progress, which a server action
 * cannot.
 */
export const POST = browserRoute(async ({ store, person, request }) =>
  jsonLines(await replaySettings(store, person, { text: await readText(request) })),
);
