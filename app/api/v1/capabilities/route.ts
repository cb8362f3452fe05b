import { operation } from "@/lib/api/operation";
import { json } from "@/lib/api/respond";
import { route } from "@/lib/api/route";
import { listCapabilities } from "@/lib/proposals/capabilities";

export const GET = operation(
  { id: "listCapabilities", summary: "List the capabilities that the caller may use", answer: "Capabilities" },
  route(async ({ store, actor }) => json(JSON.stringify(await listCapabilities(store, actor)))),
);
