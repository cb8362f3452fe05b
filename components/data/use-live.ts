import type { Query } from "@tanstack/react-query";
import { useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { overviewQuery } from "./queries";

/** Between rounds, so that a list gets its turn to read its next page however busy the workspace is. */
const PAUSE = 50;

/** Reads again whatever is on screen when its workspace changes. A card is read only if its status says so. */
export function useLive(slug: string): void {
  const client = useQueryClient();

  useEffect(() => {
    let [isDue, isReading] = [false, false];

    // One round at a time: cancelling a slow read for each new message would never let one finish.
    async function readAgain() {
      if (isReading || document.hidden) return;
      isReading = true;
      while (isDue) {
        const live = { queryKey: [slug], predicate: ({ meta }: Query) => meta?.isLive === true };
        // A read under way is left to finish, but may have begun before the change.
        isDue = client.isFetching(live) > 0;
        await client.invalidateQueries(live, { cancelRefetch: false });
        if (isDue) await new Promise((resolve) => setTimeout(resolve, PAUSE));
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
