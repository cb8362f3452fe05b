import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import { Button } from "./button";

type Pages = Pick<UseInfiniteQueryResult, "hasNextPage" | "isFetchingNextPage"> & { fetchNextPage(): unknown };

export function ShowOlder({ query }: { query: Pages }) {
  if (!query.hasNextPage) return null;
  return (
    <Button className="justify-self-start" onClick={() => query.fetchNextPage()} aria-busy={query.isFetchingNextPage}>
      Show older
    </Button>
  );
}
