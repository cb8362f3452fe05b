"use client";

import { useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useEffect, useState, useTransition } from "react";
import { useWorkspace } from "../shell/workspace-context";
import { overviewQuery } from "./queries";

const PAUSE = 300;

/** Has the server draw the page again when its workspace changes, one drawing at a time. */
export function LivePage() {
  const router = useRouter();
  const { dataUpdatedAt: changedAt } = useQuery(overviewQuery(useWorkspace().slug));
  const [drawnFor, setDrawnFor] = useState(changedAt);
  const [isDrawing, draw] = useTransition();
  const isDue = changedAt > drawnFor && !isDrawing;
  useEffect(() => {
    if (!isDue) return;
    const timer = setTimeout(() => {
      setDrawnFor(Date.now());
      draw(() => router.refresh());
    }, PAUSE);
    return () => clearTimeout(timer);
  }, [isDue, router]);
  return null;
}
