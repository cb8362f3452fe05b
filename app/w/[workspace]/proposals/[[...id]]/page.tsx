import { chooseRows } from "@/app/w/[workspace]/proposals/actions";
import { Inbox } from "@/components/inbox/inbox";
import { bindActions, enter, type WorkspaceProps } from "../../enter";
import { bulk, comment, decide, execute, noteSeen, recheck, resolve, revise, undo, withdraw } from "../actions";

export default async function InboxPage(props: WorkspaceProps) {
  const { slug } = await enter(props);
  return (
    <Inbox
      actions={bindActions(slug, {
        decide,
        chooseRows,
        revise,
        resolve,
        withdraw,
        comment,
        recheck,
        execute,
        undo,
        bulk,
        noteSeen,
      })}
    />
  );
}
