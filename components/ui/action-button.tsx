"use client";

import type { ReactNode } from "react";
import type { FormAction } from "@/lib/core/action-result";
import { useAction } from "../data/use-action";
import { Button } from "./button";

interface Props {
  action: FormAction<unknown>;
  given: Record<string, unknown>;
  children: ReactNode;
}

/** Runs an action that needs no confirmation, and shows a refusal beside itself. */
export function ActionButton({ action, given, children }: Props) {
  const { mutate, isPending, error } = useAction(action);
  return (
    <span className="grid justify-items-start gap-1">
      <Button size="small" aria-busy={isPending} onClick={() => isPending || mutate(given)}>
        {children}
      </Button>
      {error && (
        <span role="alert" className="text-bad text-xs">
          {error.message}
        </span>
      )}
    </span>
  );
}
