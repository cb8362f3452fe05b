import type { ReactNode } from "react";
import { redraw } from "@/app/w/[workspace]/actions";
import { Shell } from "@/components/shell/shell";
import { SAMPLE_WORKSPACE } from "@/lib/core/view/list";
import { enter, type WorkspaceProps } from "./enter";

export default async function WorkspaceLayout({ children, ...props }: WorkspaceProps & { children: ReactNode }) {
  const { store, slug, person, memberships } = await enter(props);
  const name = memberships.find((membership) => membership.slug === slug)?.name ?? slug;

  return (
    <Shell
      workspace={{
        slug,
        name,
        email: person.email,
        role: person.role,
        url: store.url,
        hasSample: memberships.some((one) => one.slug === SAMPLE_WORKSPACE),
        redraw,
      }}
      workspaces={memberships}
    >
      {children}
    </Shell>
  );
}
