import { operation } from "@/lib/api/operation";
import { json } from "@/lib/api/respond";
import { route } from "@/lib/api/route";
import { readBundle } from "@/lib/reports/bundle";

export const GET = operation(
  { id: "getBundle", summary: "Read everything about a proposal", answer: "Bundle" },
  route<{ id: string }>(async ({ store, actor, params }) => json(await readBundle(store, actor, params.id))),
);
