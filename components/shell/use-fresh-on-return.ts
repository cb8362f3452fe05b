import { startTransition, useEffect, useEffectEvent } from "react";

/** Back shows a page as the server once drew it, so it is drawn again. The inbox reads its own data. */
export function useFreshOnReturn(redraw: () => Promise<void>): void {
  const draw = useEffectEvent(() => startTransition(() => redraw().catch(() => {})));
  useEffect(() => {
    // After Next's own listener, whose navigation would cancel it.
    const onReturn = () => location.pathname.split("/")[3] !== "proposals" && setTimeout(draw);
    addEventListener("popstate", onReturn);
    return () => removeEventListener("popstate", onReturn);
  }, []);
}
