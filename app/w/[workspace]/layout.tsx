import { headers } from "next/headers";
import type { ReactNode } from "react";
import { Shell } from "@/components/shell/shell";
import { enter, type WorkspaceProps } from "./enter";

export default async function WorkspaceLayout({ children, ...props }: WorkspaceProps & { children: ReactNode }) {
  const { store, slug, person, memberships } = await enter(props);
  const name = memberships.find((membership) => membership.slug === slug)?.name ?? slug;
  const nonce = (await headers()).get("x-countersign-nonce") ?? "";
  return (
    <Shell
      workspace={{ slug, name, email: person.email, role: person.role, url: store.url, nonce }}
      workspaces={memberships}
    >
      {children}
    </Shell>
  );
}
