import { useDeferredValue, useMemo, useState } from "react";
import type { Action } from "@/lib/core/action-result";
import { withValueAt } from "@/lib/core/json/leaves";
import { indentedJson, sameJson, stringifyJson } from "@/lib/core/json/stringify";
import { isObject, type Json, type JsonObject } from "@/lib/core/json/value";
import { whyCautious } from "@/lib/core/policy/caution";
import type { Card } from "@/lib/core/view/card";
import type { Saved } from "../card/actions";
import { useAction } from "../data/use-action";
import { labelledLeaves } from "../diff/fields";
import { JsonDiff } from "../diff/json-diff";
import { Button, TextButton } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Textarea } from "../ui/field";
import { ErrorNotice, Notice } from "../ui/notice";
import { Marked } from "../ui/text";
import { useMore } from "../ui/use-more";
import { readJson, textFor, valueFrom } from "./edited-value";
import { FieldEditor } from "./field-editor";

interface Props {
  card: Card;
  save: Action<{ envelope: string; approve: boolean }, Saved>;
  onClose(): void;
}

const AS_JSON = "";

/** Only fields that were typed in are read back; all others keep the very value that they had. */
function applyEdits(base: JsonObject, leaves: ReturnType<typeof labelledLeaves>, typed: ReadonlyMap<string, string>) {
  const problems = new Map<string, string>();
  const json = typed.get(AS_JSON);
  if (json !== undefined) {
    const read = readJson(json);
    if ("value" in read && isObject(read.value)) return { action: read.value, problems };
    return {
      action: base,
      problems: problems.set(AS_JSON, "problem" in read ? read.problem : "The action must be an object."),
    };
  }
  let action: Json = base;
  for (const { label, path, value } of leaves) {
    const text = typed.get(label);
    const edited = text === undefined ? undefined : valueFrom(value, text);
    if (edited && "problem" in edited) problems.set(label, edited.problem);
    else if (edited) action = withValueAt(action, path, edited.value);
  }
  return { action: isObject(action) ? action : base, problems };
}

export default function EditDialog({ card, save, onClose }: Props) {
  const { envelope, title, changes } = card.proposal;
  const [original] = useState(isObject(envelope.action) ? envelope.action : {});
  const [base, setBase] = useState(original);
  const [typed, setTyped] = useState<ReadonlyMap<string, string>>(new Map());
  const leaves = useMemo(() => labelledLeaves(base), [base]);
  const [shown, more] = useMore(leaves, 50, "fields");
  const { action, problems } = useMemo(() => applyEdits(base, leaves, typed), [base, leaves, typed]);
  const preview = useDeferredValue(action);
  const { mutate, isPending, error } = useAction(save);

  const json = typed.get(AS_JSON);
  const type = (label: string, text: string) => setTyped(new Map(typed).set(label, text));
  function switchMode() {
    setBase(action);
    setTyped(new Map(json === undefined ? [[AS_JSON, indentedJson(action)]] : []));
  }
  const cannotSave = isPending || problems.size > 0 || sameJson(action, original);
  const send = (approve: boolean) => mutate({ envelope: stringifyJson({ ...envelope, action }), approve });
  const warning = whyCautious(card.proposal);

  return (
    <Dialog
      wide
      title={
        <>
          Edit: <Marked>{title}</Marked>
        </>
      }
      onClose={onClose}
    >
      <div className="grid grid-cols-1 items-start gap-5 md:grid-cols-2">
        <div className="grid grid-cols-1 gap-3">
          {json === undefined ? (
            shown.map(({ label, value }) => (
              <FieldEditor
                key={label}
                label={label}
                original={value}
                text={typed.get(label) ?? textFor(value)}
                problem={problems.get(label)}
                onChange={(text) => type(label, text)}
              />
            ))
          ) : (
            <Textarea
              label="Action, as JSON"
              code
              rows={14}
              value={json}
              problem={problems.get(AS_JSON)}
              onChange={(event) => type(AS_JSON, event.target.value)}
            />
          )}
          {json === undefined && more}
          <TextButton
            className="justify-self-start disabled:opacity-50"
            disabled={problems.size > 0}
            onClick={switchMode}
          >
            {json === undefined ? "Edit as JSON, to add or remove fields" : "Edit as a form"}
          </TextButton>
        </div>
        <div className="grid grid-cols-1 gap-3">
          <JsonDiff title="Your changes" before={original} after={preview} />
          <p className="text-muted text-xs">
            Saving makes a new revision: policy runs again, approvals are cleared, and the agent is told.
            {card.proposal.changes_source === "target"
              ? " The change is worked out again, and you approve once you have seen it."
              : changes.length > 0 &&
                " The diff that the agent stated will be removed, since it describes the old action."}
          </p>
          {warning && <Notice tone="warn">{warning}</Notice>}
        </div>
      </div>
      <ErrorNotice error={error} />
      <div className="flex flex-wrap gap-2">
        {card.proposal.changes_source === "agent" && (
          <Button tone="primary" disabled={cannotSave} onClick={() => send(true)}>
            Save and approve
          </Button>
        )}
        <Button disabled={cannotSave} onClick={() => send(false)}>
          Save
        </Button>
        <Button tone="quiet" onClick={onClose}>
          Cancel
        </Button>
      </div>
    </Dialog>
  );
}
