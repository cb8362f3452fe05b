import { Keys } from "@/components/settings/keys";
import { Empty } from "@/components/ui/page";
import { whyForbidden } from "@/lib/core/permissions";
import { listKeys } from "@/lib/workspace/keys";
import { bindActions, enter, type WorkspaceProps } from "../../enter";
import { create, revoke, rotate } from "./actions";

export default async function KeysPage(props: WorkspaceProps) {
  const { store, person, slug } = await enter(props);
  const forbidden = whyForbidden(person, "administer");
  if (forbidden) return <Empty title={forbidden} />;
  return <Keys keys={await listKeys(store, person)} actions={bindActions(slug, { create, rotate, revoke })} />;
}
