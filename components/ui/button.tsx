import { clsx } from "clsx";
import type { ComponentProps } from "react";
import { Kbd } from "./kbd";

const TONES = {
  primary: "border-accent bg-accent text-on-accent hover:bg-accent-hover",
  plain: "border-line-strong bg-surface hover:bg-sunken",
  danger: "border-line-strong bg-surface text-bad hover:bg-bad-soft",
  quiet: "border-transparent text-muted hover:bg-hover hover:text-ink",
};

const SIZES = { normal: "h-9 px-3 max-md:h-11", small: "h-7 px-2 text-xs" };

interface Look {
  tone?: keyof typeof TONES;
  size?: keyof typeof SIZES;
}

export function buttonClass({ tone = "plain", size = "normal" }: Look = {}): string {
  return clsx(
    "inline-flex shrink-0 cursor-pointer items-center justify-center gap-2 whitespace-nowrap rounded-md border font-medium",
    "transition-opacity disabled:pointer-events-none disabled:opacity-50 aria-disabled:opacity-75",
    TONES[tone],
    SIZES[size],
  );
}

export function Button({
  tone,
  size,
  shortcut,
  className,
  children,
  ...props
}: ComponentProps<"button"> & Look & { shortcut?: string }) {
  return (
    <button
      type="button"
      aria-keyshortcuts={shortcut}
      className={clsx(buttonClass({ tone, size }), className)}
      {...props}
    >
      {children}
      {shortcut && <Kbd decorative>{shortcut.toUpperCase()}</Kbd>}
    </button>
  );
}

export function TextButton({ className, ...props }: ComponentProps<"button">) {
  return (
    <button
      type="button"
      className={clsx("cursor-pointer font-sans text-link text-xs hover:underline", className)}
      {...props}
    />
  );
}
