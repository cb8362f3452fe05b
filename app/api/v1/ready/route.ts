import { operation } from "@/lib/api/operation";
import { json } from "@/lib/api/respond";
import { openRoute } from "@/lib/api/route";
import { Refusal } from "@/lib/core/refusal";
import { checkDatabase } from "@/lib/store/watch";

export const GET = operation(
  { id: "ready", summary: "Whether this node can serve", answer: "Status", isOpen: true },
  openRoute(async (store) => {
    if (store.feed.draining) throw new Refusal("unavailable", "This node is stopping.");
    await checkDatabase(store);
    return json('{"status":"ready"}');
  }),
);
