import { existsSync, readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { Details, Fields } from "@/lib/client";
import { LIMITS } from "@/lib/core/limits";

export const FILE_UNCHANGED = "file_unchanged";

export interface ToolUse {
  tool: string;
  input: Fields;
  cwd: string;
}

export function isFileTool(tool: string): boolean {
  return tool === "Edit" || tool === "Write";
}

/** Null where there is no file, and undefined where there is something that a diff cannot show. */
function textAt(path: string): string | null | undefined {
  if (!existsSync(path)) return null;
  const file = statSync(path);
  return file.isFile() && file.size <= LIMITS.fileBytes ? readFileSync(path, "utf8") : undefined;
}

/** Undefined unless it is plain what the tool will make of the file. The card then shows only the call's fields. */
function textAfter({ tool, input }: ToolUse, before: string | null): string | undefined {
  const { content, old_string: from, new_string: to, replace_all: everywhere } = input;
  if (tool === "Write") return typeof content === "string" ? content : undefined;
  if (typeof from !== "string" || typeof to !== "string") return undefined;
  if (from === "") return before ? undefined : to;
  // The tool matches a CRLF file against LF text, and keeps the file's endings.
  const inKind = (text: string) => (before?.includes("\r\n") ? text.replace(/\r?\n/g, "\r\n") : text);
  const parts = before?.split(inKind(from)) ?? [];
  return parts.length === 2 || (parts.length > 2 && everywhere) ? parts.join(inKind(to)) : undefined;
}

/** What reviewers see of a tool call beside its input. A title never quotes a command, which may hold a secret. */
export function describeToolUse(call: ToolUse): { details: Details; isUnchanged(): boolean | undefined } {
  const { tool, input, cwd } = call;
  if (!isFileTool(tool) || typeof input.file_path !== "string") {
    const summary =
      typeof input.description === "string"
        ? input.description
        : tool === "Bash"
          ? "Run a shell command"
          : `Use ${tool}`;
    return { details: { summary }, isUnchanged: () => undefined };
  }

  const path = resolve(cwd, input.file_path);
  const before = textAt(path);
  const after = before === undefined ? undefined : textAfter(call, before);
  const canShow = before !== undefined && after !== undefined && Buffer.byteLength(after) <= LIMITS.fileBytes;
  const details: Details = {
    summary: `${before === null ? "Create" : "Edit"} ${path}`,
    affected_record: { type: "file", id: path },
    ...(canShow && {
      changes: [{ kind: "file", path, before, after }],
      state_rechecks: [{ condition: FILE_UNCHANGED }],
    }),
  };
  return { details, isUnchanged: () => textAt(path) === before };
}
