import { Account } from "@/components/settings/account";
import { listSessions } from "@/lib/workspace/sessions";
import { bindActions, enter, type WorkspaceProps } from "../../enter";
import { changePassword, endSession } from "./actions";

export default async function AccountPage(props: WorkspaceProps) {
  const { store, session, slug } = await enter(props);
  return (
    <Account
      email={session.email}
      sessions={await listSessions(store, session)}
      actions={bindActions(slug, { changePassword, endSession })}
    />
  );
}
