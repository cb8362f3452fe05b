import { clsx } from "clsx";
import type { ReactNode } from "react";
import { TONES, type Tone } from "./badge";

interface Props {
  tone: Tone;
  /** Makes screen readers announce it when it appears. */
  role?: "alert" | "status";
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone, role, action, children }: Props) {
  return (
    <div
      role={role}
      className={clsx(
        "flex flex-wrap items-center justify-between gap-x-4 gap-y-2 rounded-lg border border-current/20 px-3 py-2",
        TONES[tone],
      )}
    >
      <div className="wrap-anywhere min-w-0 whitespace-pre-line">{children}</div>
      {action}
    </div>
  );
}

export function ErrorNotice({ error, action }: { error: Error | null | undefined; action?: ReactNode }) {
  if (!error) return null;
  return (
    <Notice tone="bad" role="alert" action={action}>
      {error.message}
    </Notice>
  );
}
