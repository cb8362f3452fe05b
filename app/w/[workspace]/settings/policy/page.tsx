import { PolicyEditor } from "@/components/policy/policy-editor";
import { Notice } from "@/components/ui/notice";
import { Empty } from "@/components/ui/page";
import { attempt } from "@/lib/api/browser";
import { whyForbidden } from "@/lib/core/permissions";
import { draftSuggestion } from "@/lib/reports/suggestions";
import { settingsHistory, showSettings } from "@/lib/settings/versions";
import { type QueryProps, queryValue } from "../../../../query";
import { bindActions, enter, type WorkspaceProps } from "../../enter";
import { addRule, save } from "./actions";

export default async function PolicyPage(props: WorkspaceProps & QueryProps) {
  const { store, person, slug } = await enter(props);
  const forbidden = whyForbidden(person, "administer");
  if (forbidden) return <Empty title={forbidden} />;
  const current = await showSettings(store, person);
  const before = Math.min(Number.parseInt(await queryValue(props, "before"), 10), current.version + 1);
  const history = await settingsHistory(store, person, before > 0 ? before : undefined);
  const query = await props.searchParams;
  const suggested = query.operation ? await attempt(() => draftSuggestion(store, person, query)) : undefined;
  return (
    <>
      {suggested?.ok === false && <Notice tone="warn">{suggested.message}</Notice>}
      <PolicyEditor
        current={current}
        history={history}
        suggested={suggested?.ok ? suggested.value : undefined}
        actions={bindActions(slug, { save, addRule })}
      />
    </>
  );
}
