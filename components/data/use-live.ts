import { useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { overviewQuery } from "./queries";

/** Reads again whatever is on screen when its workspace changes. A card is read only if its pulse says so. */
export function useLive(slug: string): void {
  const client = useQueryClient();

  useEffect(() => {
    let [isDue, isReading] = [false, false];

    // One round at a time: cancelling a slow read for each new message would never let one finish.
    async function readAgain() {
      if (isReading || document.hidden) return;
      isReading = true;
      while (isDue) {
        isDue = false;
        await client.invalidateQueries({ queryKey: [slug], predicate: ({ meta }) => meta?.isLive === true });
      }
      isReading = false;
    }

    const following = import("./live").then(({ followNews }) =>
      followNews((news) => {
        isDue ||= news === "all" || news.includes(slug);
        // A hidden tab still shows the count in its title.
        if (isDue && document.hidden) void client.invalidateQueries(overviewQuery(slug), { cancelRefetch: false });
        void readAgain();
      }),
    );
    document.addEventListener("visibilitychange", readAgain);
    return () => {
      document.removeEventListener("visibilitychange", readAgain);
      void following.then((stop) => stop());
    };
  }, [client, slug]);
}
