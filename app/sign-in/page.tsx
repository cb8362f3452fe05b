import { Entrance } from "@/components/account/entrance";
import { SignInForm } from "@/components/account/forms";
import { servedStore } from "@/lib/store/store";
import { needsSetUp } from "@/lib/workspace/set-up";
import { type QueryProps, queryValue } from "../query";

export default async function SignInPage(props: QueryProps) {
  const next = await queryValue(props, "next");
  const isNew = await needsSetUp(servedStore().read);
  return (
    <Entrance
      title="Sign in"
      about={
        isNew &&
        "This server has no Admin yet. To become the first, open the one-time link that it printed when it started."
      }
    >
      {/* Only this site's own pages, or a link could send someone elsewhere after they sign in. */}
      <SignInForm next={next.startsWith("/w/") ? next : "/"} />
    </Entrance>
  );
}
