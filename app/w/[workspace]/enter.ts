import { headers } from "next/headers";
import { notFound, redirect } from "next/navigation";
import { cache } from "react";
import { type Visit, visitTo } from "@/lib/api/browser";
import { Refusal } from "@/lib/core/refusal";

export interface WorkspaceProps {
  params: Promise<{ workspace: string }>;
}

const visitOnce = cache(async (slug: string): Promise<Visit> => {
  try {
    return await visitTo(slug);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.code !== "unauthenticated") notFound();
    redirect(`/sign-in?next=${encodeURIComponent((await headers()).get("x-countersign-path") ?? "")}`);
  }
});

/** Each page calls this itself, because a layout does not run again when the page changes. */
export async function enter({ params }: WorkspaceProps) {
  const { workspace: slug } = await params;
  return { ...(await visitOnce(slug)), slug };
}

type Bound<Actions> = {
  [Name in keyof Actions]: Actions[Name] extends (slug: string, input: infer Input) => infer Result
    ? (input: Input) => Result
    : never;
};

export function bindActions<Actions extends Record<string, (slug: string, input: never) => unknown>>(
  slug: string,
  actions: Actions,
) {
  return Object.fromEntries(
    Object.entries(actions).map(([name, action]) => [name, action.bind(null, slug)]),
  ) as Bound<Actions>;
}
