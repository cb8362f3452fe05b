"use client";

import { useQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { Menu, X } from "lucide-react";
import { lazy, type ReactNode, Suspense, useEffect, useState } from "react";
import { useHotkeys } from "react-hotkeys-hook";
import { leaveFor } from "../data/leave";
import { overviewQuery } from "../data/queries";
import { useLive } from "../data/use-live";
import { Button } from "../ui/button";
import { useIsBrowser } from "../ui/use-is-browser";
import { Sidebar } from "./sidebar";
import { useFreshOnReturn } from "./use-fresh-on-return";
import { WorkspaceContext, type WorkspaceView } from "./workspace-context";

const Palette = lazy(() => import("./palette"));

interface Props {
  workspace: WorkspaceView;
  workspaces: { slug: string; name: string }[];
  children: ReactNode;
}

export function Shell({ workspace, workspaces, children }: Props) {
  const [isMenuOpen, setMenuOpen] = useState(false);

  const { data: overview, error } = useQuery(overviewQuery(workspace.slug));
  const [isPaletteOpen, setPaletteOpen] = useState(false);
  const isBrowser = useIsBrowser();
  useLive(workspace.slug);
  useFreshOnReturn(workspace.redraw);
  useHotkeys("ctrl+k, meta+k", () => document.querySelector("dialog[open]") ?? setPaletteOpen(true), {
    enableOnFormTags: true,
    preventDefault: true,
  });

  // Someone who has been removed should not go on seeing what was on screen.
  const isRemoved = error?.code === "not_found";
  useEffect(() => {
    if (isRemoved) leaveFor("/");
  }, [isRemoved]);

  return (
    <WorkspaceContext value={workspace}>
      <title>{`${overview?.pending ? `(${overview.pending}) ` : ""}${workspace.name} · Countersign`}</title>
      {/* A control that was changed before the script took over would show one thing and do another. */}
      <fieldset disabled={!isBrowser} role="presentation" className="flex h-dvh min-w-0 max-lg:flex-col">
        <header className="flex h-12 shrink-0 items-center justify-between border-line border-b bg-sunken pr-1 pl-4 lg:hidden">
          <span className="truncate font-semibold">{workspace.name}</span>
          <Button tone="quiet" aria-label="Menu" aria-expanded={isMenuOpen} onClick={() => setMenuOpen(!isMenuOpen)}>
            {isMenuOpen ? <X size={18} /> : <Menu size={18} />}
          </Button>
        </header>
        <div className={clsx("min-h-0 max-lg:flex-1 lg:w-52 lg:shrink-0", !isMenuOpen && "max-lg:hidden")}>
          <Sidebar workspaces={workspaces} counts={overview?.views} onNavigate={() => setMenuOpen(false)} />
        </div>
        <div className={clsx("flex min-h-0 min-w-0 flex-1", isMenuOpen && "max-lg:hidden")}>{children}</div>
      </fieldset>
      {isPaletteOpen && (
        <Suspense>
          <Palette onClose={() => setPaletteOpen(false)} />
        </Suspense>
      )}
    </WorkspaceContext>
  );
}
