"use client";

import Link from "next/link";
import type { ComponentProps } from "react";
import { useWorkspace } from "../shell/workspace-context";

interface Props extends Omit<ComponentProps<typeof Link>, "href"> {
  /** A page of the current workspace. */
  to: string;
  query?: Record<string, string | number | null | undefined>;
}

export function pageUrl(workspace: string, to: string, query: Props["query"] = {}): string {
  const search = new URLSearchParams(
    Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : [])),
  ).toString();
  return `/w/${workspace}/${to}${search && `?${search}`}`;
}

export function PageLink({ to, query, className = "text-link hover:underline", ...props }: Props) {
  return <Link href={pageUrl(useWorkspace().slug, to, query)} prefetch={false} className={className} {...props} />;
}

export function ProposalLink({ id, children = `#${id}`, ...props }: Omit<Props, "to" | "id"> & { id: number }) {
  return (
    <PageLink to={`proposals/${id}`} query={{ view: "history" }} {...props}>
      {children}
    </PageLink>
  );
}
