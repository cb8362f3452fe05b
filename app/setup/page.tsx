import { redirect } from "next/navigation";
import { Entrance } from "@/components/account/entrance";
import { SetUpForm } from "@/components/account/forms";
import { servedStore } from "@/lib/store/store";
import { isSetUpToken, needsSetUp } from "@/lib/workspace/set-up";
import { type QueryProps, queryValue } from "../query";
import { setUpAction } from "./actions";

export default async function SetUpPage(props: QueryProps) {
  const token = await queryValue(props, "token");
  const store = servedStore();
  if (!(await needsSetUp(store.read))) redirect("/");
  if (!isSetUpToken(store, token)) {
    return (
      <Entrance
        title="This is not the set-up link"
        about="Open the one-time link that the server printed when it started."
      />
    );
  }
  return (
    <Entrance title="Set up Countersign" about="Create the first Admin. You can invite others afterwards.">
      <SetUpForm action={setUpAction} token={token} hasPasswords={store.config.hasPasswords} />
    </Entrance>
  );
}
