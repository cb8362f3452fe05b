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
  /** For styles that a library adds at run time, under the Content-Security-Policy. */
  nonce: string;
}

export const WorkspaceContext = createContext<WorkspaceView | null>(null);

export function useWorkspace(): WorkspaceView {
  const workspace = use(WorkspaceContext);
  if (!workspace) throw new Error("This component belongs inside a workspace's Shell");
  return workspace;
}
