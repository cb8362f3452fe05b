import { Members } from "@/components/settings/members";
import { Empty } from "@/components/ui/page";
import { whyForbidden } from "@/lib/core/permissions";
import { listMembers } from "@/lib/workspace/members";
import { bindActions, enter, type WorkspaceProps } from "../../enter";
import { cancel, invite, remove, reset, setRole } from "./actions";

export default async function MembersPage(props: WorkspaceProps) {
  const { store, person, slug } = await enter(props);
  const forbidden = whyForbidden(person, "administer");
  if (forbidden) return <Empty title={forbidden} />;
  return (
    <Members
      {...(await listMembers(store, person))}
      actions={bindActions(slug, { invite, cancel, setRole, reset, remove })}
    />
  );
}
