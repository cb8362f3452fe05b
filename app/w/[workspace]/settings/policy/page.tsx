import { addSuggestion } from "@/app/w/[workspace]/settings/policy/actions";
import { PolicyEditor } from "@/components/policy/policy-editor";
import { Empty } from "@/components/ui/page";
import { whyForbidden } from "@/lib/core/permissions";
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
  return (
    <PolicyEditor current={current} history={history} actions={bindActions(slug, { save, addRule, addSuggestion })} />
  );
}
