import { useEffect, useState } from "react";
import { SECOND } from "@/lib/core/time";

export function Toast({ toast }: { toast: { message: string } | null }) {
  const [dismissed, setDismissed] = useState<object | null>(null);

  useEffect(() => {
    const timer = setTimeout(() => setDismissed(toast), 5 * SECOND);
    return () => clearTimeout(timer);
  }, [toast]);

  return (
    <div
      role="status"
      className="pointer-events-none fixed inset-x-4 top-14 flex justify-center md:top-auto md:right-7 md:bottom-20 md:justify-end"
    >
      {toast && toast !== dismissed && (
        <p className="rounded-lg bg-ink px-4 py-2 text-surface shadow-lg">{toast.message}</p>
      )}
    </div>
  );
}
