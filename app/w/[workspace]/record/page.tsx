import { RecordLog } from "@/components/audit/record-log";
import { LivePage } from "@/components/data/live-page";
import { Empty, Page } from "@/components/ui/page";
import { attempt } from "@/lib/api/browser";
import { recordActivity } from "@/lib/reports/record-activity";
import type { QueryProps } from "../../../query";
import type { WorkspaceProps } from "../enter";
import { enter } from "../enter";

export default async function RecordPage(props: WorkspaceProps & QueryProps) {
  const { store, person } = await enter(props);
  const activity = await attempt(async () => recordActivity(store, person, await props.searchParams));
  return (
    <Page title="Record activity">
      <LivePage />
      {activity.ok ? <RecordLog activity={activity.value} /> : <Empty title={activity.message} />}
    </Page>
  );
}
