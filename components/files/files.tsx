"use client";

import type { FolderMode } from "@/lib/core/files/folders";
import { roleMay } from "@/lib/core/permissions";
import type { FilesScreen } from "@/lib/reports/files-screen";
import { TextDiff } from "../diff/text-diff";
import { useWorkspace } from "../shell/workspace-context";
import { CopyButton } from "../ui/copy-box";
import { DialogButton } from "../ui/dialog-button";
import { Notice } from "../ui/notice";
import { Section } from "../ui/page";
import { PageLink, ProposalLink } from "../ui/page-link";
import { Panel, PanelNote } from "../ui/panel";
import { Marked, Text } from "../ui/text";
import type { FileActions } from "./actions";
import { FileEditor } from "./file-editor";
import { FileHistory } from "./file-history";
import { FileTree, isAnyWithin } from "./file-tree";

const MODES: Record<FolderMode, string> = {
  direct: "Direct: agents with files:write change it without review.",
  propose: "Agents propose changes, and a person decides.",
  locked: "Locked: only people change it.",
};

export function Files({ screen, actions }: { screen: FilesScreen; actions: FileActions }) {
  const { path, isFolder, version, text, change, history } = screen;
  const canEdit = roleMay(useWorkspace().role, "editFiles");
  const pending = screen.pending.filter(({ files }) => isAnyWithin(files, path));

  const buttons = canEdit && (
    <div key={path} className="flex gap-2">
      <FileEditor
        path={path}
        isFolder={isFolder}
        file={version && text !== null ? { text, version } : null}
        save={actions.edit}
      />
      {version && (
        <DialogButton
          label="Delete"
          tone="danger"
          title={`Delete ${path}?`}
          action={actions.edit}
          given={{ path, text: null, base_version: version }}
        >
          <p>Its history stays, and you can restore it from there.</p>
        </DialogButton>
      )}
    </div>
  );

  return (
    <div className="grid grid-cols-1 items-start gap-6 md:grid-cols-[15rem_minmax(0,1fr)]">
      <FileTree screen={screen} />
      <Section
        title={<Marked>{path || "All files"}</Marked>}
        about={path ? MODES[screen.mode] : "Text that agents read, and propose changes to."}
        action={buttons}
      >
        {pending.slice(0, 10).map(({ id, agent, title }) => (
          <Notice key={id} tone="warn">
            <ProposalLink id={id} className="font-medium underline" /> from {agent} is waiting: <Text>{title}</Text>
          </Notice>
        ))}
        {change && (
          <TextDiff
            title={`Version ${change.version}`}
            before={change.before}
            after={change.after}
            source={
              <PageLink to="files" query={{ path }} className="text-link text-xs">
                Current text
              </PageLink>
            }
          />
        )}
        {text !== null && <FileText text={text} version={version} />}
        {!isFolder && !version && (
          <Notice tone="neutral">
            {history?.items.length ? "This file has been deleted." : "There is no such file."}
          </Notice>
        )}
        {history && <FileHistory screen={screen} history={history} restore={canEdit ? actions.restore : undefined} />}
      </Section>
    </div>
  );
}

function FileText({ text, version }: { text: string; version: number | null }) {
  const isCrlf = text.includes("\r\n") && !/(?<!\r)\n/.test(text);
  const notes = [isCrlf && "CRLF line endings", text && !text.endsWith("\n") && "no final newline"];
  return (
    <Panel title={`Version ${version}`} detail={notes.filter(Boolean).join(", ")} aside={<CopyButton text={text} />}>
      {text === "" ? (
        <PanelNote>The file is empty.</PanelNote>
      ) : (
        <pre className="p-3 font-mono text-xs/5">
          <Text limit={40_000}>{isCrlf ? text.replaceAll("\r\n", "\n") : text}</Text>
        </pre>
      )}
    </Panel>
  );
}
