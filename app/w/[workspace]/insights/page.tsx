import { bindActions } from "@/app/w/[workspace]/enter";
import { dismiss } from "@/app/w/[workspace]/insights/actions";
import { InsightsReport } from "@/components/insights/insights";
import { Empty, Page } from "@/components/ui/page";
import { attempt } from "@/lib/api/browser";
import { readInsights } from "@/lib/reports/insights";
import type { QueryProps } from "../../../query";
import type { WorkspaceProps } from "../enter";
import { enter } from "../enter";

export default async function InsightsPage(props: WorkspaceProps & QueryProps) {
  const { store, person, slug } = await enter(props);
  const insights = await attempt(async () => readInsights(store, person, await props.searchParams));
  const agent = insights.ok && insights.value.agent?.name;
  return (
    <Page title={agent ? `Agent ${agent}` : "Insights"} wide>
      {insights.ok ? (
        <InsightsReport insights={insights.value} {...bindActions(slug, { dismiss })} />
      ) : (
        <Empty title={insights.message} />
      )}
    </Page>
  );
}
