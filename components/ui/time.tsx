"use client";

import { useSyncExternalStore } from "react";
import { DAY, HOUR, MINUTE, SECOND } from "@/lib/core/time";

const TICK = 10 * SECOND;

function everyTick(onTick: () => void): () => void {
  const timer = setInterval(onTick, TICK);
  return () => clearInterval(timer);
}

/** Null on the server, which knows neither the reader's zone nor when they will read. */
export function useNow(): number | null {
  return (
    useSyncExternalStore(
      everyTick,
      () => Math.floor(Date.now() / TICK),
      () => null,
    ) && Date.now()
  );
}

function span(milliseconds: number): string {
  if (milliseconds < MINUTE) return "under a minute";
  if (milliseconds < HOUR) return `${Math.floor(milliseconds / MINUTE)} min`;
  if (milliseconds < 2 * DAY) return `${Math.round(milliseconds / HOUR)} h`;
  return milliseconds < 730 * DAY ? `${Math.round(milliseconds / DAY)} d` : `${Math.round(milliseconds / DAY / 365)} y`;
}

const FORMATS = {
  ago: (at: Date, now: number) => (now - at.getTime() < MINUTE ? "just now" : `${span(now - at.getTime())} ago`),
  left: (at: Date, now: number) => (at.getTime() > now ? `${span(at.getTime() - now)} left` : "expired"),
  minute: (at: Date) => at.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
  second: (at: Date) => at.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" }),
};

/** A local time, with the full date and the zone on hover. */
export function Time({ at, as }: { at: string; as: keyof typeof FORMATS }) {
  const now = useNow();
  const date = new Date(at);
  if (now === null) return <time dateTime={at} />;
  return (
    <time
      dateTime={at}
      title={date.toLocaleString(undefined, { dateStyle: "full", timeStyle: "long" })}
      className="whitespace-nowrap"
    >
      {FORMATS[as](date, now)}
    </time>
  );
}
