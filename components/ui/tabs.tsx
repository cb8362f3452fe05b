import { clsx } from "clsx";
import type { ComponentProps } from "react";
import { PageLink } from "./page-link";

interface Tab extends Pick<ComponentProps<typeof PageLink>, "to" | "query"> {
  label: string;
  isCurrent: boolean;
}

export function Tabs({ label, tabs, className }: { label: string; tabs: Tab[]; className?: string }) {
  return (
    <nav aria-label={label} className={clsx("flex flex-wrap gap-x-5 border-line border-b", className)}>
      {tabs.map(({ label, isCurrent, ...place }) => (
        <PageLink
          key={label}
          {...place}
          scroll={false}
          aria-current={isCurrent ? "page" : undefined}
          className={clsx(
            "-mb-px border-b-2 py-2",
            isCurrent ? "border-accent font-medium" : "border-transparent text-muted hover:text-ink",
          )}
        >
          {label}
        </PageLink>
      ))}
    </nav>
  );
}
