import { Signature } from "lucide-react";
import type { ReactNode } from "react";

/** The frame of the pages that come before a workspace. */
export function Entrance({ title, about, children }: { title: string; about?: ReactNode; children?: ReactNode }) {
  return (
    <main className="grid min-h-dvh grid-cols-1 content-center justify-items-center gap-6 bg-sunken p-4">
      <title>{`${title} · Countersign`}</title>
      <p className="flex items-center gap-2 font-semibold text-base">
        <span className="rounded-lg bg-accent p-1.5 text-on-accent">
          <Signature size={18} />
        </span>
        Countersign
      </p>
      <div className="grid w-full max-w-sm grid-cols-1 gap-5 rounded-xl border border-line bg-surface p-6 shadow-xs">
        <div>
          <h1 className="wrap-anywhere font-semibold text-lg tracking-tight">{title}</h1>
          {about && <p className="wrap-anywhere mt-1 text-muted">{about}</p>}
        </div>
        {children}
      </div>
    </main>
  );
}
