"use client";

import { clsx } from "clsx";
import { type FormEvent, type ReactNode, type Ref, useState } from "react";
import type { FormAction } from "@/lib/core/action-result";
import type { Failure } from "../data/failure";
import { useAction } from "../data/use-action";
import { Button } from "./button";
import { IssuesContext } from "./field";
import { ErrorNotice } from "./notice";
import { useIsBrowser } from "./use-is-browser";

export interface FormProps<Value> {
  action: FormAction<Value>;
  submit: string;
  tone?: "primary" | "danger" | "plain";
  onDone?: (value: Value) => void;
  onCancel?: () => void;
  onEdit?: (fields: Record<string, unknown>) => void;
  /** It cannot be sent now, for a reason that is on screen. */
  isBlocked?: boolean;
  ref?: Ref<HTMLFormElement>;
  className?: string;
  children?: ReactNode;
}

/** Fields whose names end in [] are lists. */
function fieldsOf(form: HTMLFormElement): Record<string, unknown> {
  const data = new FormData(form);
  const lists = [...form.querySelectorAll<HTMLInputElement>("[name$='[]']")].map(({ name }) => [
    name.slice(0, -2),
    data.getAll(name),
  ]);
  return Object.fromEntries([...[...data].filter(([name]) => !name.endsWith("[]")), ...lists]);
}

/** The browser takes spaces for an answer, where the server takes them for none. */
function emptyBlankFields(form: HTMLFormElement): void {
  for (const field of form.querySelectorAll<HTMLInputElement>("textarea:required, input:required:not([type])")) {
    if (field.value.trim() === "") field.value = "";
  }
}

/** Shows a refusal beside its field, and keeps what was typed. */
export function Form<Value>(props: FormProps<Value>) {
  const { action, submit, tone = "primary", onDone, onCancel, onEdit, isBlocked, ref, className, children } = props;
  const { mutate, isPending, error } = useAction(action);
  const [fieldNames, setFieldNames] = useState<string[]>([]);
  const isBrowser = useIsBrowser();
  const isShownInPlace = (failure: Failure) =>
    failure.issues.length > 0 && failure.issues.every(({ path }) => fieldNames.includes(path));

  function send(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = event.currentTarget;
    emptyBlankFields(form);
    if (isPending || isBlocked || !form.reportValidity()) return;
    setFieldNames([...form.querySelectorAll<HTMLInputElement>("[aria-invalid]")].map(({ name }) => name));
    mutate(fieldsOf(form), {
      onSuccess(value) {
        form.reset();
        onDone?.(value);
      },
    });
  }

  return (
    <form
      ref={ref}
      method="post"
      onChange={(event) => onEdit?.(fieldsOf(event.currentTarget))}
      onSubmit={send}
      onKeyDown={(event) =>
        event.key === "Enter" && (event.metaKey || event.ctrlKey) && event.currentTarget.requestSubmit()
      }
      className={clsx("grid gap-4", className)}
    >
      <IssuesContext value={error?.issues ?? []}>{children}</IssuesContext>
      {error && !isShownInPlace(error) && <ErrorNotice error={error} />}
      <div className="flex flex-wrap gap-2">
        <Button type="submit" tone={tone} disabled={!isBrowser || isBlocked} aria-busy={isPending}>
          {submit}
        </Button>
        {onCancel && (
          <Button tone="quiet" onClick={onCancel}>
            Cancel
          </Button>
        )}
      </div>
    </form>
  );
}
