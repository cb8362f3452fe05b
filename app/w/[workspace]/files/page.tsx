import { LivePage } from "@/components/data/live-page";
import { Files } from "@/components/files/files";
import { Empty, Page } from "@/components/ui/page";
import { attempt } from "@/lib/api/browser";
import { filesScreen } from "@/lib/reports/files-screen";
import type { QueryProps } from "../../../query";
import type { WorkspaceProps } from "../enter";
import { bindActions, enter } from "../enter";
import { edit, restore } from "./actions";

export default async function FilesPage(props: WorkspaceProps & QueryProps) {
  const { store, person, slug } = await enter(props);
  const screen = await attempt(async () => filesScreen(store, person, await props.searchParams));
  return (
    <Page title="Files" wide>
      <LivePage />
      {screen.ok ? (
        <Files screen={screen.value} actions={bindActions(slug, { edit, restore })} />
      ) : (
        <Empty title={screen.message} />
      )}
    </Page>
  );
}
