import { useRouter } from "next/navigation";
import { useState } from "react";
import { useDraft } from "../data/use-draft";
import { TextDiff } from "../diff/text-diff";
import { restoreEndings, withLineFeeds } from "../edit/line-endings";
import { useWorkspace } from "../shell/workspace-context";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Input, Textarea } from "../ui/field";
import { Form } from "../ui/form";
import { pageUrl } from "../ui/page-link";
import { Marked } from "../ui/text";
import type { FileActions } from "./actions";

interface File {
  text: string;
  version: number;
}

interface Props {
  /** Of the file to edit, or of the folder to make one in. */
  path: string;
  isFolder: boolean;
  /** As it is now. Null where there is none. */
  file: File | null;
  save: FileActions["edit"];
}

interface FileDraft {
  path: string;
  text: string;
  /** What the editing began from, whatever the page has shown since. */
  base: File | null;
}

export function FileEditor({ path, isFolder, file, save }: Props) {
  const { slug } = useWorkspace();
  const router = useRouter();
  const [isOpen, setOpen] = useState(false);
  const { draft: kept, keep, discard } = useDraft<FileDraft>(`file ${path}`);
  const draft = kept ?? {
    path: isFolder && path ? `${path}/` : path,
    text: withLineFeeds(file?.text ?? ""),
    base: file,
  };
  const isOvertaken = draft.base?.version !== file?.version;
  const close = () => setOpen(false);

  async function send() {
    const text = restoreEndings(draft.base?.text ?? "", draft.text);
    const result = await save({ path: draft.path, text, base_version: draft.base?.version ?? null });
    if (!result.ok) return result;
    finish();
    if (isFolder) router.push(pageUrl(slug, "files", { path: result.value.path }));
    return result;
  }

  function finish() {
    close();
    discard();
  }

  if (!isFolder && !file && !kept) return null;
  return (
    <>
      <Button tone="primary" onClick={() => setOpen(true)}>
        {isFolder ? "New file" : "Edit"}
        {kept && " (unsaved)"}
      </Button>
      {isOpen && (
        <Dialog wide title={isFolder ? "New file" : <Marked>{`Edit ${path}`}</Marked>} onClose={close}>
          {isOvertaken && (
            <>
              <TextDiff
                title="What was saved since you started"
                before={draft.base?.text ?? null}
                after={file?.text ?? null}
              />
              <Button className="justify-self-start" onClick={() => keep({ ...draft, base: file })}>
                I have merged it: keep my text
              </Button>
            </>
          )}
          <Form action={send} submit="Save" isBlocked={isOvertaken} onCancel={finish}>
            {isFolder && (
              <Input
                label="Path"
                name="path"
                value={draft.path}
                onChange={(event) => keep({ ...draft, path: event.target.value })}
                placeholder="memory/notes.md"
                required
                autoCapitalize="none"
              />
            )}
            <Textarea
              label="Text"
              name="text"
              code
              rows={16}
              value={draft.text}
              onChange={(event) => keep({ ...draft, text: event.target.value })}
              className="[&>textarea]:max-h-[60dvh] [&>textarea]:min-h-64"
            />
          </Form>
        </Dialog>
      )}
    </>
  );
}
