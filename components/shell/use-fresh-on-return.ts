import { useRouter } from "next/navigation";
import { useEffect } from "react";

/** Back shows a page as the server once drew it, so it is drawn again. The inbox reads its own data. */
export function useFreshOnReturn(): void {
  const router = useRouter();
  useEffect(() => {
    // After Next's own listener, whose navigation would cancel it.
    const refresh = () => location.pathname.split("/")[3] !== "proposals" && setTimeout(router.refresh);
    addEventListener("popstate", refresh);
    return () => removeEventListener("popstate", refresh);
  }, [router]);
}
