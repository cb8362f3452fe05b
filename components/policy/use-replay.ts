import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import type { ReplayReport, ReplayStep } from "@/lib/reports/replay";
import { failureOf, unreachable } from "../data/failure";
import { dataUrl } from "../data/queries";
import { useWorkspace } from "../shell/workspace-context";

async function* linesOf(body: ReadableStream<BufferSource>): AsyncGenerator<string> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read().catch(unreachable)) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    yield* lines;
  }
}

/** Replays a draft, with progress. Starting another, or leaving the page, stops the server's work too. */
export function useReplay() {
  const { slug } = useWorkspace();
  const [progress, setProgress] = useState({ done: 0, total: 0 });
  const running = useRef<AbortController>(null);
  useEffect(() => () => running.current?.abort(), []);

  const replay = useMutation({
    async mutationFn(text: string): Promise<ReplayReport> {
      running.current?.abort();
      running.current = new AbortController();
      setProgress({ done: 0, total: 0 });
      const response = await fetch(dataUrl(slug, "replay"), {
        method: "POST",
        body: text,
        signal: running.current.signal,
      }).catch(unreachable);
      if (!response.ok || !response.body) throw await failureOf(response);
      for await (const line of linesOf(response.body)) {
        const step: ReplayStep = JSON.parse(line);
        if ("report" in step) return step.report;
        setProgress(step);
      }
      return unreachable();
    },
  });

  function stop() {
    running.current?.abort();
    replay.reset();
  }
  return { ...replay, progress, stop };
}
