import { Entrance } from "@/components/account/entrance";
import { ProviderButton, SignInForm } from "@/components/account/forms";
import { Notice } from "@/components/ui/notice";
import { servedStore } from "@/lib/store/store";
import { needsSetUp } from "@/lib/workspace/set-up";
import { type QueryProps, queryValue } from "../query";

const STRANGER =
  "That account has no access here. An Admin must invite its address, and your provider must have verified it.";

export default async function SignInPage(props: QueryProps) {
  const [asked, error] = [await queryValue(props, "next"), await queryValue(props, "error")];
  // Only this site's own pages, or a link could send someone elsewhere after they sign in.
  const next = asked.startsWith("/w/") ? asked : "/";
  const { oidc, hasPasswords } = servedStore().config;
  const isNew = await needsSetUp(servedStore().read);
  return (
    <Entrance
      title="Sign in"
      about={
        isNew &&
        "This server has no Admin yet. To become the first, open the one-time link that it printed when it started."
      }
    >
      {error && oidc && (
        <Notice tone="bad" role="alert">
          {error === "AccessDenied"
            ? STRANGER
            : "Single sign-on did not finish. Try again, or ask the operator to look at the server's log."}
        </Notice>
      )}
      {oidc && <ProviderButton name={oidc.name} next={next} />}
      {oidc && hasPasswords && (
        <p className="flex items-center gap-3 text-muted text-xs *:flex-1 *:border-line *:border-t">
          <span /> or <span />
        </p>
      )}
      {hasPasswords && <SignInForm next={next} />}
    </Entrance>
  );
}
