import { useSyncExternalStore } from "react";

const never = () => () => {};

/** False until the page's script has taken over, for what the server cannot know or do. */
export function useIsBrowser(): boolean {
  return useSyncExternalStore(
    never,
    () => true,
    () => false,
  );
}
