import { Tokens } from "@/components/settings/tokens";
import { listTokens } from "@/lib/workspace/tokens";
import { bindActions, enter, type WorkspaceProps } from "../../enter";
import { create, revoke } from "./actions";

export default async function TokensPage(props: WorkspaceProps) {
  const { store, person, slug } = await enter(props);
  return (
    <Tokens
      email={person.email}
      tokens={await listTokens(store, person)}
      actions={bindActions(slug, { create, revoke })}
    />
  );
}
