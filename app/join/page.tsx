import { Entrance } from "@/components/account/entrance";
import { JoinForm, ProviderButton } from "@/components/account/forms";
import { attempt } from "@/lib/api/browser";
import { roleName } from "@/lib/core/permissions";
import { servedStore } from "@/lib/store/store";
import { describeLink } from "@/lib/workspace/links";
import { type QueryProps, queryValue } from "../query";
import { joinAction } from "./actions";

export default async function JoinPage(props: QueryProps) {
  const token = await queryValue(props, "token");
  const link = await attempt(() => describeLink(servedStore(), token));
  if (!link.ok) return <Entrance title="This link does not work" about={link.message} />;

  const { oidc, hasPasswords } = servedStore().config;
  const { email, role, workspace, needsCurrentPassword } = link.value;
  return (
    <Entrance
      title={role ? `Join ${workspace}` : "Choose a password"}
      about={role && `Your role will be ${roleName(role)}.`}
    >
      {oidc && role && <ProviderButton name={oidc.name} next="/" />}
      {hasPasswords && (
        <JoinForm
          action={joinAction}
          token={token}
          email={email}
          hasAccount={needsCurrentPassword}
          submit={role ? "Join" : "Save and sign in"}
        />
      )}
    </Entrance>
  );
}
