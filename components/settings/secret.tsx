import { Time } from "../ui/time";

export const SHOWN_ONCE = "Copy it now. Only its hash is stored, so it cannot be shown again.";

export function SecretHint({ hint }: { hint: string }) {
  return <code className="whitespace-nowrap font-mono text-muted text-xs">…{hint}</code>;
}

export function LastUsed({ at }: { at: string | null }) {
  return at ? <Time at={at} as="ago" /> : <span className="text-muted">Never</span>;
}
