import { useDeferredValue, useMemo, useState } from "react";
import { withValueAt } from "@/lib/core/json/leaves";
import { parseJson } from "@/lib/core/json/parse";
import { indentedJson, sameJson, stringifyJson } from "@/lib/core/json/stringify";
import { isObject, type Json, type JsonObject } from "@/lib/core/json/value";
import { whyCautious } from "@/lib/core/policy/caution";
import type { Asked } from "../card/actions";
import { useAction } from "../data/use-action";
import { labelledLeaves } from "../diff/fields";
import { JsonDiff } from "../diff/json-diff";
import { Button, TextButton } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Textarea } from "../ui/field";
import { ErrorNotice, Notice } from "../ui/notice";
import { Marked, Text } from "../ui/text";
import { useMore } from "../ui/use-more";
import { readJson, textFor, valueFrom } from "./edited-value";
import { FieldEditor } from "./field-editor";
import { useEditDraft } from "./use-edit-draft";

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

export default function EditDialog({ card, news, isBlocked, send: save, onClose }: Asked) {
  const { id, revision, envelope, title, changes } = card.proposal;
  const [original] = useState(card.editableAction ?? (isObject(envelope.action) ? envelope.action : {}));
  const { draft: kept, keep, discard } = useEditDraft(id);
  const draft = kept ?? { revision, base: null, typed: [] };
  const base = useMemo(() => (draft.base ? (parseJson(draft.base) as JsonObject) : original), [draft.base, original]);
  const typed = useMemo(() => new Map(kept?.typed), [kept]);
  const leaves = useMemo(() => labelledLeaves(base), [base]);
  const [shown, more] = useMore(leaves, 50, "fields");
  const { action, problems } = useMemo(() => applyEdits(base, leaves, typed), [base, leaves, typed]);
  const preview = useDeferredValue(action);
  const { mutate, isPending, error } = useAction(async (approve: boolean) => {
    const result = await save({ envelope: stringifyJson({ ...envelope, action }), approve });
    if (result.ok) discard();
    return result;
  });

  const json = typed.get(AS_JSON);
  const type = (label: string, text: string) => keep({ ...draft, typed: [...new Map(typed).set(label, text)] });
  const homeless = [...typed].filter(([label]) => label !== AS_JSON && !leaves.some((leaf) => leaf.label === label));
  function switchMode() {
    keep({ ...draft, base: stringifyJson(action), typed: json === undefined ? [[AS_JSON, indentedJson(action)]] : [] });
  }

  function cancel() {
    discard();
    onClose();
  }
  const cannotSave = isBlocked || isPending || problems.size > 0 || sameJson(action, original);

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
      {news}
      {draft.revision !== revision && (
        <Notice tone="warn">
          You began this edit on revision {draft.revision}. “Your changes” compares it with revision {revision}.
          {homeless.map(([label, text]) => (
            <Text key={label} limit={2_000}>{`\n${label} is gone. You had typed: ${text}`}</Text>
          ))}
        </Notice>
      )}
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
          <Button tone="primary" disabled={cannotSave} onClick={() => mutate(true)}>
            Save and approve
          </Button>
        )}
        <Button disabled={cannotSave} onClick={() => mutate(false)}>
          Save
        </Button>
        <Button tone="quiet" onClick={cancel}>
          {kept ? "Discard the edit" : "Cancel"}
        </Button>
      </div>
    </Dialog>
  );
}
