"use client";

import { createContext, use } from "react";
import type { Role } from "@/lib/core/actor";

export interface WorkspaceView {
  slug: string;
  name: string;
  email: string;
  role: Role;
  /** Where agents reach this server. */
  url: string;
  /** This person is a member of the sample workspace. */
  hasSample: boolean;
  /** Has the server draw the current page again. */
  redraw(): Promise<void>;
}

export const WorkspaceContext = createContext<WorkspaceView | null>(null);

export function useWorkspace(): WorkspaceView {
  const workspace = use(WorkspaceContext);
  if (!workspace) throw new Error("This component belongs inside a workspace's Shell");
  return workspace;
}
