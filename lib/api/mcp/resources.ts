import { unescape as unescapePath } from "node:querystring";
import { whyForbidden } from "../../core/permissions";
import { listProposals } from "../../inbox/list";
import { getProposal } from "../../proposals/get";
import { getFile } from "../../workspace/files/read";
import type { ToolCall } from "./tool";
import { shown } from "./tool";

const FILE = /^wrp:\/\/files\/(.+)$/;

export const RESOURCE_TEMPLATES = [
  {
    name: "proposal",
    uriTemplate: "wrp://{id}",
    description: "A proposal, by its handle.",
    mimeType: "application/json",
  },
  { name: "file", uriTemplate: "wrp://files/{+path}", description: "A file of the workspace.", mimeType: "text/plain" },
];

export async function listResources({ store, agent }: ToolCall, cursor: string | undefined) {
  if (whyForbidden(agent, "read")) return { resources: [] };
  const { items, next_cursor: nextCursor } = await listProposals(store, agent, { cursor });
  return {
    resources: items.map(({ handle, title, status }) => ({
      uri: handle,
      name: title,
      description: status,
      mimeType: "application/json",
    })),
    ...(nextCursor && { nextCursor }),
  };
}

export async function readResource(call: ToolCall, uri: string) {
  const path = FILE.exec(uri)?.[1];
  const content = path
    ? { mimeType: "text/plain", text: (await getFile(call.store, call.agent, { path: unescapePath(path) })).text }
    : { mimeType: "application/json", text: await shown(call, getProposal(call.store, call.agent, uri)) };
  return { contents: [{ uri, ...content }] };
}
