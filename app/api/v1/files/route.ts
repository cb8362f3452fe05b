import { operation } from "@/lib/api/operation";
import { readQuery } from "@/lib/api/request";
import { json } from "@/lib/api/respond";
import { route } from "@/lib/api/route";
import { fileListInput, listFiles } from "@/lib/workspace/files/read";

export const GET = operation(
  { id: "listFiles", summary: "List files", query: fileListInput, answer: "FilePage" },
  route(async ({ store, actor, request }) => json(JSON.stringify(await listFiles(store, actor, readQuery(request))))),
);
