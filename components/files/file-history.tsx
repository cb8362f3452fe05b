import { useSearchParams } from "next/navigation";
import type { FormAction } from "@/lib/core/action-result";
import { nameOf } from "@/lib/core/actor";
import { sentenceCase } from "@/lib/core/text";
import type { FilesScreen } from "@/lib/reports/files-screen";
import { DialogButton } from "../ui/dialog-button";
import { PageLink, ProposalLink } from "../ui/page-link";
import { Table } from "../ui/table";
import { Marked } from "../ui/text";
import { Time } from "../ui/time";

interface Props {
  screen: FilesScreen;
  history: NonNullable<FilesScreen["history"]>;
  restore: FormAction<unknown> | undefined;
}

export function FileHistory({ screen, history, restore }: Props) {
  const isFirstPage = !useSearchParams().has("before");

  /** The newest change to a file can be undone. In a file's own history, any older text can be restored. */
  function buttonFor({ type, data: { path, version }, seq }: (typeof history.items)[number]) {
    const isDeletion = type === "file.deleted";
    const isNewest = isFirstPage && history.items.find((event) => event.data.path === path)?.seq === seq;
    if (!restore || (!isNewest && (screen.isFolder || isDeletion))) return null;
    const given = isNewest
      ? { path, version: version - 1, base_version: isDeletion ? null : version }
      : { path, version, base_version: screen.version };
    return (
      <DialogButton
        key={`${given.version} ${given.base_version}`}
        size="small"
        label={isNewest ? "Undo" : "Restore"}
        title={`${isNewest ? "Undo" : "Restore"} version ${version} of ${path}?`}
        action={restore}
        given={given}
      >
        <p>This makes a new version. None is lost.</p>
      </DialogButton>
    );
  }

  return (
    <>
      <h3 className="mt-2 font-semibold">{screen.isFolder ? "Recent changes" : "History"}</h3>
      <Table
        items={history.items}
        keyOf={(event) => event.seq}
        empty={
          screen.isFolder
            ? "No files yet. Create one, or give an agent a key with the scope files:propose."
            : "No versions."
        }
        columns={[
          {
            header: "Version",
            cell: ({ data: { path, version } }) => (
              <PageLink to="files" query={{ path: String(path), version: Number(version) }}>
                {screen.isFolder ? <Marked>{`${path}, version ${version}`}</Marked> : `Version ${version}`}
              </PageLink>
            ),
          },
          {
            header: "Change",
            cell: ({ type, actor, proposal }) => (
              <>
                {sentenceCase(type.slice("file.".length))} by {nameOf(actor)}{" "}
                {proposal && <ProposalLink id={proposal} className="text-link underline" />}
              </>
            ),
          },
          { header: "When", cell: ({ at }) => <Time at={at} as="ago" /> },
          { header: "Actions", isActions: true, cell: buttonFor },
        ]}
      />
      {history.next_cursor && (
        <PageLink to="files" query={{ path: screen.path, before: history.next_cursor }}>
          Show older
        </PageLink>
      )}
    </>
  );
}
