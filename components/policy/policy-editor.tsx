"use client";

import { useSearchParams } from "next/navigation";
import { useEffect, useEffectEvent, useState } from "react";
import type { Action, FormAction } from "@/lib/core/action-result";
import type { Impact } from "@/lib/core/view/impact";
import type { Applied, SettingsHistory } from "@/lib/settings/versions";
import { useAction } from "../data/use-action";
import { TextDiff } from "../diff/text-diff";
import { Button, TextButton } from "../ui/button";
import { ConfirmDialog } from "../ui/confirm-dialog";
import { ErrorNotice, Notice } from "../ui/notice";
import { Section } from "../ui/page";
import { useIsBrowser } from "../ui/use-is-browser";
import { History } from "./history";
import { ImpactDialog } from "./impact-dialog";
import { ReplayReport } from "./replay-report";
import { RuleForm } from "./rule-form";
import { usePolicyDraft, type Version } from "./use-policy-draft";
import { useReplay } from "./use-replay";
import { YamlEditor } from "./yaml-editor";

interface Props {
  current: Version;
  history: SettingsHistory;
  actions: {
    save: Action<
      { text: string; base_version: number; accepted: Record<string, number> },
      Applied | { impact: Impact[] }
    >;
    addRule: FormAction<string>;
    addSuggestion: FormAction<string>;
  };
}

export function PolicyEditor({ current: fromServer, history: versions, actions }: Props) {
  const { current, text, base, isUnsaved, write, noteSaved } = usePolicyDraft(fromServer);
  const [isAdding, setAdding] = useState(false);
  const [replacement, setReplacement] = useState<string | null>(null);
  const replay = useReplay();
  const suggest = useAction(actions.addSuggestion);
  const save = useAction(async (accepted: Record<string, number>) => {
    replay.stop();
    const result = await actions.save({ text, base_version: base.version, accepted });
    if (result.ok && "version" in result.value) noteSaved({ version: result.value.version, text });
    return result;
  });
  const saved = save.data && "version" in save.data ? save.data : undefined;
  const impact = save.data && "impact" in save.data ? save.data.impact : undefined;
  const error = save.error ?? replay.error ?? suggest.error;

  function edit(next: string, from?: Version) {
    write(next, from);
    setReplacement(null);
    replay.stop();
    save.reset();
    suggest.reset();
  }

  function replayDraft(draft: string) {
    edit(draft);
    setAdding(false);
    replay.mutate(draft);
  }

  const replace = (next: string) => (isUnsaved ? setReplacement(next) : edit(next, current));

  // Insights links here with a suggestion. It is added to the draft once, so it leaves the address.
  const query = useSearchParams();
  const hasSuggestion = useIsBrowser() && query.has("operation");
  const addSuggestion = useEffectEvent(() => {
    history.replaceState(null, "", location.pathname);
    suggest.mutate({ ...Object.fromEntries(query), text }, { onSuccess: replayDraft });
  });
  useEffect(() => {
    if (hasSuggestion) addSuggestion();
  }, [hasSuggestion]);

  const about = `${current.version ? `Version ${current.version} is in force` : "There are no rules yet, so a person decides everything"}. The strictest matching rule wins, and a change also applies to what is already open.`;
  return (
    <>
      <Section title="Policy" about={about} action={<Button onClick={() => setAdding(true)}>Add a rule</Button>}>
        <YamlEditor
          text={text}
          issues={error?.issues ?? []}
          isBusy={save.isPending || suggest.isPending}
          onChange={edit}
        />
        <ErrorNotice error={error} />
        {current.version > base.version && !save.isPending && (
          <>
            <TextDiff title="What was saved since you started" before={base.text} after={current.text} />
            <div className="flex flex-wrap gap-2">
              <Button onClick={() => edit(current.text)}>Drop my draft and load version {current.version}</Button>
              <Button onClick={() => edit(text, current)}>I have merged it: keep my draft</Button>
            </div>
          </>
        )}
        {saved && (
          <Notice tone="good" role="status">
            Version {saved.version} is in force.
          </Notice>
        )}
        {(saved ?? replay.data)?.warnings.map((warning) => (
          <Notice key={warning} tone="warn">
            {warning}
          </Notice>
        ))}
        <div className="flex flex-wrap items-center gap-2">
          <Button tone="primary" disabled={!isUnsaved || save.isPending} onClick={() => save.mutate({})}>
            Save
          </Button>
          {replay.isPending ? (
            <>
              <Button onClick={replay.stop}>Stop</Button>
              <progress
                aria-label="Replay"
                value={replay.progress.done}
                max={replay.progress.total || 1}
                className="accent-accent"
              />
              <span className="text-muted text-xs tabular-nums">
                {replay.progress.done.toLocaleString("en")} of {replay.progress.total.toLocaleString("en")}
              </span>
            </>
          ) : (
            <Button onClick={() => replayDraft(text)}>Replay on past proposals</Button>
          )}
          {isUnsaved && (
            <span className="text-muted text-xs">
              The draft is not saved. <TextButton onClick={() => replace(current.text)}>Discard it</TextButton>
            </span>
          )}
        </div>
      </Section>
      {replay.data && <ReplayReport report={replay.data} />}
      <History versions={versions} onRestore={replace} />
      {isAdding && (
        <RuleForm
          add={(fields) => actions.addRule({ ...fields, text })}
          onAdded={replayDraft}
          onClose={() => setAdding(false)}
        />
      )}
      {impact && (
        <ImpactDialog
          impact={impact}
          hasGrown={Object.keys(save.variables ?? {}).length > 0}
          onAccept={save.mutate}
          onClose={save.reset}
        />
      )}
      {replacement !== null && (
        <ConfirmDialog
          title="Discard your draft?"
          confirm="Discard the draft"
          onConfirm={() => edit(replacement, current)}
          onClose={() => setReplacement(null)}
        >
          <p>It has changes that are not saved.</p>
        </ConfirmDialog>
      )}
    </>
  );
}
