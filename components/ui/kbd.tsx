import { clsx } from "clsx";
import type { ReactNode } from "react";

/** A decorative key sits on a control that already announces its shortcut. */
export function Kbd({ decorative, children }: { decorative?: boolean; children: ReactNode }) {
  return (
    <kbd
      aria-hidden={decorative}
      className={clsx(
        "min-w-4.5 rounded border border-current/30 px-1 text-center font-normal font-sans text-2xs",
        decorative && "max-lg:hidden",
      )}
    >
      {children}
    </kbd>
  );
}
