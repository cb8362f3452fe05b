"use client";

import { type ComponentProps, type ReactNode, useState } from "react";
import type { FormAction } from "@/lib/core/action-result";
import { Button } from "./button";
import { CopyBox } from "./copy-box";
import { Dialog } from "./dialog";
import { Form } from "./form";

interface Props extends Pick<ComponentProps<typeof Button>, "tone" | "size"> {
  label: string;
  title: string;
  action: FormAction<unknown>;
  /** Fields that the person does not fill in. They count as they were when the dialog opened. */
  given?: Record<string, unknown>;
  /** What to say about a secret that the action answers with. */
  reveal?: { label: string; note: string };
  children?: ReactNode;
}

/** A button that asks, in a dialog, for what an action needs, and then shows the secret that it makes, if any. */
export function DialogButton({ label, title, tone, size, action, given, reveal, children }: Props) {
  const [opened, setOpened] = useState<Pick<Props, "given"> | null>(null);
  const [secret, setSecret] = useState<string | null>(null);
  const close = () => {
    setOpened(null);
    setSecret(null);
  };

  return (
    <>
      <Button tone={tone} size={size} onClick={() => setOpened({ given })}>
        {label}
      </Button>
      {opened && (
        <Dialog title={title} onClose={close}>
          {reveal && secret ? (
            <>
              <CopyBox label={reveal.label} text={secret} />
              <p className="text-muted">{reveal.note}</p>
              <Button onClick={close} className="justify-self-start">
                Done
              </Button>
            </>
          ) : (
            <Form<unknown>
              action={(fields) => action({ ...fields, ...opened.given })}
              submit={label}
              tone={tone === "danger" ? "danger" : "primary"}
              onDone={(value) => (typeof value === "string" && reveal ? setSecret(value) : close())}
              onCancel={close}
            >
              {children}
            </Form>
          )}
        </Dialog>
      )}
    </>
  );
}
