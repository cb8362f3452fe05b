"use client";

import { useEffect, useEffectEvent, useState } from "react";
import type { Action, FormAction } from "@/lib/core/action-result";
import type { Applied, SettingsHistory } from "@/lib/settings/versions";
import { useAction } from "../data/use-action";
import { TextDiff } from "../diff/text-diff";
import { Button } from "../ui/button";
import { ErrorNotice, Notice } from "../ui/notice";
import { Section } from "../ui/page";
import { History } from "./history";
import { ReplayReport } from "./replay-report";
import { RuleForm } from "./rule-form";
import { useReplay } from "./use-replay";
import { YamlEditor } from "./yaml-editor";

interface Props {
  current: { version: number; text: string };
  history: SettingsHistory;
  /** A draft to start from, which is replayed at once. */
  suggested: string | undefined;
  actions: { save: Action<{ text: string; base_version: number }, Applied>; addRule: FormAction<string> };
}

export function PolicyEditor({ current, history, suggested, actions }: Props) {
  // The version that the draft started from. It moves only when this Admin saves, or accepts another's.
  const [base, setBase] = useState(current);
  const [text, setText] = useState(current.text);
  const [isAdding, setAdding] = useState(false);
  const replay = useReplay();
  const save = useAction(actions.save);
  const error = save.error ?? replay.error;
  const warnings = save.data?.warnings ?? replay.data?.warnings ?? [];

  function edit(next: string) {
    setText(next);
    replay.stop();
    save.reset();
  }
  function replayDraft(draft: string) {
    edit(draft);
    setAdding(false);
    replay.mutate(draft);
  }
  const trySuggestion = useEffectEvent(() => suggested && replayDraft(suggested));
  useEffect(() => void trySuggestion(), []);

  function saveDraft() {
    replay.stop();
    save.mutate({ text, base_version: base.version }, { onSuccess: ({ version }) => setBase({ version, text }) });
  }
  function startFromCurrent(draft: string) {
    setBase(current);
    edit(draft);
  }

  const about = `${current.version ? `Version ${current.version} is in force` : "There are no rules yet, so a person decides everything"}. The strictest matching rule wins, and a change also applies to what is already open.`;
  return (
    <>
      <Section title="Policy" about={about} action={<Button onClick={() => setAdding(true)}>Add a rule</Button>}>
        <YamlEditor text={text} issues={error?.issues ?? []} onChange={edit} />
        <ErrorNotice error={error} />
        {current.version > base.version && !save.isPending && (
          <>
            <TextDiff title="What was saved since you started" before={base.text} after={current.text} />
            <div className="flex flex-wrap gap-2">
              <Button onClick={() => startFromCurrent(current.text)}>
                Drop my draft and load version {current.version}
              </Button>
              <Button onClick={() => startFromCurrent(text)}>I have merged it: keep my draft</Button>
            </div>
          </>
        )}
        {save.data && (
          <Notice tone="good" role="status">
            Version {save.data.version} is in force.
          </Notice>
        )}
        {warnings.map((warning) => (
          <Notice key={warning} tone="warn">
            {warning}
          </Notice>
        ))}
        <div className="flex flex-wrap items-center gap-2">
          <Button tone="primary" disabled={text === base.text || save.isPending} onClick={saveDraft}>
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
          {text !== base.text && <span className="text-muted text-xs">The draft is not saved.</span>}
        </div>
      </Section>
      {replay.data && <ReplayReport report={replay.data} />}
      <History versions={history} onRestore={edit} />
      {isAdding && (
        <RuleForm
          add={(fields) => actions.addRule({ ...fields, text })}
          onAdded={replayDraft}
          onClose={() => setAdding(false)}
        />
      )}
    </>
  );
}
