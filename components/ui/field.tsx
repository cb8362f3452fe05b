"use client";

import { clsx } from "clsx";
import { type ComponentProps, createContext, type ReactNode, use, useId } from "react";
import type { Issue } from "@/lib/core/refusal";

export const IssuesContext = createContext<Issue[]>([]);

export const CONTROL =
  "w-full rounded-md border border-line-strong bg-surface px-2.5 placeholder:text-faint aria-invalid:border-bad max-md:text-base";

interface Labelled {
  label: ReactNode;
  name?: string;
  hint?: ReactNode;
  problem?: string;
  className?: string;
}

interface Wiring {
  id: string;
  name: string | undefined;
  "aria-invalid": boolean;
  "aria-describedby": string | undefined;
}

function Field({
  label,
  name,
  hint,
  problem,
  className,
  children,
}: Labelled & { children: (wiring: Wiring) => ReactNode }) {
  const id = useId();
  const refused = use(IssuesContext).find((issue) => issue.path === name)?.message;
  const message = problem ?? refused;
  const below = message ?? hint;
  return (
    <div className={clsx("grid min-w-0 content-start gap-1", className)}>
      <label htmlFor={id} className="wrap-anywhere font-medium">
        {label}
      </label>
      {children({ id, name, "aria-invalid": Boolean(message), "aria-describedby": below ? `${id}-note` : undefined })}
      {below && (
        <p
          id={`${id}-note`}
          role={message ? "alert" : undefined}
          className={clsx("text-xs", message ? "text-bad" : "text-muted")}
        >
          {below}
        </p>
      )}
    </div>
  );
}

export function Input({ label, name, hint, problem, className, ...props }: Labelled & ComponentProps<"input">) {
  return (
    <Field {...{ label, name, hint, problem, className }}>
      {(wiring) => <input {...wiring} {...props} className={clsx(CONTROL, "h-9")} />}
    </Field>
  );
}

export function Select({ label, name, hint, problem, className, ...props }: Labelled & ComponentProps<"select">) {
  return (
    <Field {...{ label, name, hint, problem, className }}>
      {(wiring) => <select {...wiring} {...props} className={clsx(CONTROL, "h-9")} />}
    </Field>
  );
}

export function Textarea({
  label,
  name,
  hint,
  problem,
  className,
  code,
  ...props
}: Labelled & ComponentProps<"textarea"> & { code?: boolean }) {
  return (
    <Field {...{ label, name, hint, problem, className }}>
      {(wiring) => (
        <textarea
          dir={code ? "ltr" : "auto"}
          spellCheck={!code}
          {...wiring}
          {...props}
          className={clsx(
            CONTROL,
            "field-sizing-content max-h-80 py-1.5",
            (props.rows ?? 1) > 1 && "min-h-20",
            code && "font-mono text-xs/5",
          )}
        />
      )}
    </Field>
  );
}

export function Checkbox({ label, hint, ...props }: Pick<Labelled, "label" | "hint"> & ComponentProps<"input">) {
  return (
    <label className="flex cursor-pointer items-start gap-2">
      <input type="checkbox" {...props} className="mt-0.5 size-4 shrink-0 accent-accent" />
      <span>
        {label}
        {hint && <span className="block text-muted text-xs">{hint}</span>}
      </span>
    </label>
  );
}
