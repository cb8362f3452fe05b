import { useRouter } from "next/navigation";
import { useState } from "react";
import { restoreEndings, withLineFeeds } from "../edit/line-endings";
import { useWorkspace } from "../shell/workspace-context";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Input, Textarea } from "../ui/field";
import { Form } from "../ui/form";
import { pageUrl } from "../ui/page-link";
import { Marked } from "../ui/text";
import type { FileActions } from "./actions";

interface Props {
  label: string;
  path: string;
  /** Null for a new file. */
  file: { text: string; version: number } | null;
  save: FileActions["edit"];
}

export function FileEditor({ label, path, file, save }: Props) {
  const { slug } = useWorkspace();
  const router = useRouter();
  // The version that the editing began from, whatever the page has shown since.
  const [editing, setEditing] = useState<Pick<Props, "file"> | null>(null);
  const close = () => setEditing(null);
  const base = editing?.file;

  function send(fields: Record<string, unknown>) {
    const text = restoreEndings(base?.text ?? "", withLineFeeds(String(fields.text)));
    return save({ path: fields.path ?? path, text, base_version: base?.version ?? null });
  }

  function show(saved: { path: string }) {
    close();
    router.push(pageUrl(slug, "files", { path: saved.path }));
  }

  return (
    <>
      <Button tone="primary" onClick={() => setEditing({ file })}>
        {label}
      </Button>
      {editing && (
        <Dialog wide title={base ? <Marked>{`Edit ${path}`}</Marked> : "New file"} onClose={close}>
          <Form action={send} submit="Save" onDone={show} onCancel={close}>
            {!base && (
              <Input
                label="Path"
                name="path"
                defaultValue={path}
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
              defaultValue={withLineFeeds(base?.text ?? "")}
              className="[&>textarea]:max-h-[60dvh] [&>textarea]:min-h-64"
            />
          </Form>
        </Dialog>
      )}
    </>
  );
}
