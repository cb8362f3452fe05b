import { Workspaces } from "@/components/settings/workspaces";
import { Empty } from "@/components/ui/page";
import { whyForbidden } from "@/lib/core/permissions";
import { bindActions, enter, type WorkspaceProps } from "../../enter";
import { create, rename } from "./actions";

export default async function WorkspacesPage(props: WorkspaceProps) {
  const { person, slug, memberships } = await enter(props);
  const forbidden = whyForbidden(person, "administer");
  if (forbidden) return <Empty title={forbidden} />;
  return <Workspaces current={slug} memberships={memberships} actions={bindActions(slug, { create, rename })} />;
}
