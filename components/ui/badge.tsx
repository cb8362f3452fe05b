import { clsx } from "clsx";
import type { ReactNode } from "react";

export const TONES = {
  neutral: "bg-hover text-muted",
  good: "bg-good-soft text-good",
  warn: "bg-warn-soft text-warn",
  bad: "bg-bad-soft text-bad",
  info: "bg-selected text-link",
};

export type Tone = keyof typeof TONES;

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span
      className={clsx(
        "inline-block max-w-full shrink-0 rounded-full px-2 py-0.5 font-medium font-sans text-xs",
        TONES[tone],
      )}
    >
      {children}
    </span>
  );
}
