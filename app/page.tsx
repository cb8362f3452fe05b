import { redirect } from "next/navigation";
import { currentSession } from "@/lib/api/browser";
import { servedStore } from "@/lib/store/store";
import { workspacesOf } from "@/lib/workspace/workspaces";

export default async function Home() {
  const session = await currentSession();
  const [first] = session ? await workspacesOf(servedStore(), session.email) : [];
  redirect(first ? `/w/${first.slug}/proposals` : "/sign-in");
}
