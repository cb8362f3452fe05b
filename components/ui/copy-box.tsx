"use client";

import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { Button } from "./button";
import { useIsBrowser } from "./use-is-browser";

export function CopyButton({ text, label = "Copy" }: { text: string; label?: string }) {
  const [copied, setCopied] = useState<string | null>(null);
  // Browsers offer the clipboard only over HTTPS and on localhost.
  if (!useIsBrowser() || !navigator.clipboard) return null;
  return (
    <Button size="small" onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(text))}>
      {copied === text ? <Check size={13} /> : <Copy size={13} />}
      {copied === text ? "Copied" : label}
    </Button>
  );
}

export function CopyBox({ label, text }: { label: string; text: string }) {
  return (
    <figure aria-label={label} className="grid min-w-0 gap-1.5 text-left">
      <figcaption className="flex items-center justify-between gap-2 font-medium">
        {label}
        <CopyButton text={text} />
      </figcaption>
      <code className="wrap-anywhere select-all whitespace-pre-wrap rounded-md border border-line bg-sunken p-3 font-mono text-xs/5">
        {text}
      </code>
    </figure>
  );
}
