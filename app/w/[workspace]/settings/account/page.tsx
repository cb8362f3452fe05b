import { Account } from "@/components/settings/account";
import { mailPreference } from "@/lib/notify/preferences";
import { signInMethodOf } from "@/lib/workspace/account";
import { listSessions } from "@/lib/workspace/sessions";
import { bindActions, enter, type WorkspaceProps } from "../../enter";
import { changePassword, endSession, setMail } from "./actions";

export default async function AccountPage(props: WorkspaceProps) {
  const { store, session, person, slug } = await enter(props);
  return (
    <Account
      email={session.email}
      hasPassword={(await signInMethodOf(store, session.email)) === "password"}
      sessions={await listSessions(store, session)}
      mail={await mailPreference(store, person)}
      actions={bindActions(slug, { changePassword, endSession, setMail })}
    />
  );
}
