"use client";

import { clsx } from "clsx";
import { X } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef } from "react";
import { Button } from "./button";

interface Props {
  title: ReactNode;
  wide?: boolean;
  onClose(): void;
  children: ReactNode;
}

/** Open for as long as it is rendered. The browser traps focus, and gives it back afterwards. */
export function Dialog({ title, wide, onClose, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();

  useEffect(() => {
    const opener = document.activeElement;
    ref.current?.showModal();
    ref.current?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);

  return (
    <dialog
      ref={ref}
      aria-labelledby={titleId}
      onClose={onClose}
      className={clsx(
        "m-auto max-h-[calc(100dvh-2rem)] w-[calc(100vw-1.5rem)] max-w-md whitespace-normal rounded-xl border border-line bg-surface p-5 text-left text-ink shadow-2xl backdrop:bg-black/45",
        wide && "md:max-w-4xl",
      )}
    >
      <h2 id={titleId} className="wrap-anywhere mb-4 pr-8 font-semibold text-base">
        {title}
      </h2>
      <div className="grid grid-cols-1 gap-4">{children}</div>
      <Button tone="quiet" size="small" aria-label="Close" onClick={onClose} className="absolute top-4 right-3">
        <X size={16} />
      </Button>
    </dialog>
  );
}
