"use client";

import { clsx } from "clsx";
import Link from "next/link";
import { useSelectedLayoutSegment } from "next/navigation";
import { type Permission, roleMay } from "@/lib/core/permissions";
import { useWorkspace } from "../shell/workspace-context";

const TABS: [segment: string, label: string, needs: Permission][] = [
  ["members", "Members", "administer"],
  ["keys", "Agent keys", "administer"],
  ["policy", "Policy", "administer"],
  ["deliveries", "Deliveries", "administer"],
  ["workspaces", "Workspaces", "administer"],
  ["tokens", "Personal tokens", "ownAccount"],
  ["account", "Account", "ownAccount"],
];

export function SettingsTabs() {
  const { slug, role } = useWorkspace();
  const current = useSelectedLayoutSegment();
  return (
    <nav aria-label="Settings" className="-mt-3 flex flex-wrap gap-x-5 border-line border-b">
      {TABS.filter(([, , needs]) => roleMay(role, needs)).map(([segment, label]) => (
        <Link
          key={segment}
          href={`/w/${slug}/settings/${segment}`}
          prefetch={false}
          aria-current={segment === current ? "page" : undefined}
          className={clsx(
            "-mb-px border-b-2 py-2",
            segment === current ? "border-accent font-medium" : "border-transparent text-muted hover:text-ink",
          )}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
