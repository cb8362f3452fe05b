import { useEffect } from "react";

/** Has the browser ask before it closes or reloads the page. */
export function useWarningOnLeave(wouldLoseWork: boolean): void {
  useEffect(() => {
    if (!wouldLoseWork) return;
    const ask = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", ask);
    return () => removeEventListener("beforeunload", ask);
  }, [wouldLoseWork]);
}
