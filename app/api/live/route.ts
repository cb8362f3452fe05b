import { requireSession } from "@/lib/api/browser";
import { changesFor } from "@/lib/api/live";
import { eventStream } from "@/lib/api/respond";
import { openRoute } from "@/lib/api/route";

export const GET = openRoute(async (store, request) =>
  eventStream(changesFor(store, await requireSession(), request.signal)),
);
