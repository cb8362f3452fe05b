"use client";

import { useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState, useTransition } from "react";
import { useWorkspace } from "../shell/workspace-context";
import { overviewQuery } from "./queries";

const PAUSE = 300;

/** Has the server draw the page again when its workspace changes, one drawing at a time. */
export function LivePage() {
  const { slug, redraw } = useWorkspace();
  const { dataUpdatedAt: changedAt } = useQuery(overviewQuery(slug));
  const [drawnFor, setDrawnFor] = useState(changedAt);
  const [isDrawing, startDrawing] = useTransition();

  const draw = useEffectEvent(() => {
    setDrawnFor(changedAt);
    // The overview is read again when a tab is shown, or the server is back.
    if (!document.hidden) startDrawing(() => redraw().catch(() => {}));
  });
  const isDue = changedAt > drawnFor && !isDrawing;
  useEffect(() => {
    const timer = isDue ? setTimeout(draw, PAUSE) : undefined;
    return () => clearTimeout(timer);
  }, [isDue]);
  return null;
}
