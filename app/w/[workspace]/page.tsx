import { redirect } from "next/navigation";
import { enter, type WorkspaceProps } from "./enter";

export default async function WorkspaceHome(props: WorkspaceProps) {
  redirect(`/w/${(await enter(props)).slug}/proposals`);
}
