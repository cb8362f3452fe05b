import { useEffect, useRef, useState } from "react";

/** Long enough to read a title, and longer than the gap in a double press. */
const READING_TIME = 500;

/**
 * Whether something has been on screen long enough to be decided. `shown` names it: the time starts again when that
 * changes, and when the tab comes back into view.
 */
export function useSeen(shown: string) {
  const [seen, setSeen] = useState<string | null>(null);
  const times = useRef({ seenAt: Infinity, pressedAt: 0 });

  useEffect(() => {
    let [frame, timer] = [0, 0];
    function stop() {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
      times.current.seenAt = Infinity;
      setSeen(null);
    }
    function finish() {
      times.current.seenAt = performance.now();
      setSeen(shown);
    }
    function start() {
      stop();
      // From the frame that draws it, which a busy page delays.
      if (!document.hidden) frame = requestAnimationFrame(() => (timer = window.setTimeout(finish, READING_TIME)));
    }
    start();
    document.addEventListener("visibilitychange", start);
    return () => {
      stop();
      document.removeEventListener("visibilitychange", start);
    };
  }, [shown]);

  useEffect(() => {
    const listening = new AbortController();
    const note = (event: UIEvent) => {
      // A pointer's click is only the end of its press. A screen reader's is all there is.
      if (event.type !== "click" || event.detail === 0) times.current.pressedAt = event.timeStamp;
    };
    for (const type of ["pointerdown", "keydown", "click"] as const) {
      addEventListener(type, note, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, []);

  return {
    isSeen: seen === shown,
    /** By when the press under way began, however long it has waited to be handled. */
    wasSeenWhenPressed: () => times.current.pressedAt >= times.current.seenAt,
  };
}
