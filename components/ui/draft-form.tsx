import { useLayoutEffect, useRef } from "react";
import { useDraft } from "../data/use-draft";
import { Form, type FormProps } from "./form";

/** A form whose text outlives it, under the name `draft`. Only sending it or pressing Cancel discards that. */
export function DraftForm<Value>({ draft: name, action, onCancel, ...props }: FormProps<Value> & { draft: string }) {
  const form = useRef<HTMLFormElement>(null);
  const { draft, keep, discard } = useDraft<Record<string, unknown>>(name);

  // On opening, and when another tab types in the same draft or sends it.
  useLayoutEffect(() => {
    if (!draft) return form.current?.reset();
    for (const field of form.current?.querySelectorAll<HTMLInputElement>("[name]") ?? []) {
      const kept = draft[field.name];
      if (typeof kept === "string" && field.value !== kept) field.value = kept;
    }
  }, [draft]);

  // Here and not in `onDone`, which is not called once the person has moved on.
  const send: typeof action = async (fields) => {
    const result = await action(fields);
    if (result.ok) discard();
    return result;
  };

  function cancel() {
    discard();
    onCancel?.();
  }

  return <Form {...props} ref={form} action={send} onEdit={keep} onCancel={onCancel && cancel} />;
}
