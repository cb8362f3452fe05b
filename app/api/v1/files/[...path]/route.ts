import { z } from "zod";
import { fieldsOf } from "@/lib/api/json-schema";
import { operation } from "@/lib/api/operation";
import { readQuery } from "@/lib/api/request";
import { json } from "@/lib/api/respond";
import { route } from "@/lib/api/route";
import { fileInput, getFile } from "@/lib/workspace/files/read";

export const GET = operation(
  { id: "getFile", summary: "Read a file", query: z.object(fieldsOf(fileInput, "path")), answer: "File" },
  route<{ path: string[] }>(async ({ store, actor, request, params }) =>
    json(JSON.stringify(await getFile(store, actor, { ...readQuery(request), path: params.path.join("/") }))),
  ),
);
