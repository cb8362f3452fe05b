import { browserRoute } from "@/lib/api/browser";
import { json } from "@/lib/api/respond";
import { readCard } from "@/lib/inbox/card";

export const GET = browserRoute<{ id: string }>(async ({ store, person, params }) =>
  json(await readCard(store, person, params.id)),
);
