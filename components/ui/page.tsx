import { clsx } from "clsx";
import type { ReactNode } from "react";

/** The scrolling body of any page but the inbox. */
export function Page({ title, wide, children }: { title: string; wide?: boolean; children: ReactNode }) {
  return (
    <main className="relative min-w-0 flex-1 overflow-y-auto">
      <div
        className={clsx("mx-auto grid grid-cols-1 gap-6 px-4 py-5 md:px-8 md:py-7", wide ? "max-w-7xl" : "max-w-5xl")}
      >
        <h1 className="font-semibold text-xl tracking-tight">{title}</h1>
        {children}
      </div>
    </main>
  );
}

export function Section({
  title,
  about,
  action,
  children,
}: {
  title: ReactNode;
  about?: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <section className="grid grid-cols-1 gap-3">
      <div className="flex flex-wrap items-end justify-between gap-3">
        <div className="min-w-0 max-w-2xl">
          <h2 className="wrap-anywhere font-semibold text-base">{title}</h2>
          {about && <p className="mt-0.5 text-muted">{about}</p>}
        </div>
        {action}
      </div>
      {children}
    </section>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="m-auto grid w-full max-w-xl grid-cols-1 gap-2 px-6 py-12 text-center">
      <p className="font-semibold text-base">{title}</p>
      <div className="grid grid-cols-1 gap-4 text-muted">{children}</div>
    </div>
  );
}

export function Loading({ label }: { label: string }) {
  return (
    <div role="status" aria-label={label} className="grid animate-pulse gap-3 p-4 motion-reduce:animate-none">
      <div className="h-4 w-2/3 rounded bg-hover" />
      <div className="h-3 w-1/2 rounded bg-hover" />
      <div className="h-3 w-3/4 rounded bg-hover" />
    </div>
  );
}
