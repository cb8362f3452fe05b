import { clsx } from "clsx";
import { FileText, Folder, FolderOpen, Lock } from "lucide-react";
import { keyOf } from "@/lib/core/files/path";
import type { FilesScreen } from "@/lib/reports/files-screen";
import type { FileEntry } from "@/lib/workspace/files/read";
import { Badge } from "../ui/badge";
import { PageLink } from "../ui/page-link";
import { Marked } from "../ui/text";

export function isAnyWithin(files: string[], path: string): boolean {
  return path === "" || files.some((file) => `${keyOf(file)}/`.startsWith(`${keyOf(path)}/`));
}

export function FileTree({ screen }: { screen: FilesScreen }) {
  return (
    <nav aria-label="Files" className="rounded-lg border border-line p-1.5">
      <Branch screen={screen} entry={{ path: "", type: "folder", mode: "propose" }} />
    </nav>
  );
}

function Branch({
  screen,
  entry: { path, type, mode },
}: {
  screen: FilesScreen;
  entry: Pick<FileEntry, "path" | "type" | "mode">;
}) {
  const open = screen.tree.find(({ folder }) => folder === path);
  const waiting = screen.pending.filter(({ files }) => isAnyWithin(files, path)).length;
  const Icon = type === "file" ? FileText : open ? FolderOpen : Folder;
  const isCurrent = path === screen.path;

  return (
    <>
      <PageLink
        to="files"
        query={{ path }}
        aria-current={isCurrent ? "page" : undefined}
        className={clsx(
          "flex min-h-8 items-center gap-2 rounded-md px-2 hover:bg-hover",
          isCurrent && "bg-selected font-medium",
        )}
      >
        <Icon size={15} className="shrink-0 text-muted" />
        <span className="min-w-0 flex-1 truncate">
          <Marked>{path.split("/").at(-1) || "All files"}</Marked>
        </span>
        {type === "folder" && mode === "locked" && (
          <Lock size={13} role="img" aria-label="Locked" className="shrink-0 text-muted" />
        )}
        {waiting > 0 && (
          <Badge tone="warn">
            {waiting}
            <span className="sr-only"> waiting</span>
          </Badge>
        )}
      </PageLink>
      {open && (
        <ul className="ml-3.5 border-line border-l pl-1">
          {open.items
            .toSorted((a, b) => b.type.localeCompare(a.type))
            .map((entry) => (
              <li key={entry.path}>
                <Branch screen={screen} entry={entry} />
              </li>
            ))}
          {open.next_cursor && (
            <li className="px-2 py-1 text-xs">
              <PageLink to="files" query={{ path, after: open.next_cursor }}>
                Next files
              </PageLink>
            </li>
          )}
        </ul>
      )}
    </>
  );
}
