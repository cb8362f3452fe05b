"use client";

import { QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Failure } from "./failure";
import { leaveFor } from "./leave";

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: Failure;
  }
}

function createClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      // The server may be on this machine, and a decision must never be queued to be sent later.
      queries: { networkMode: "always", retry: (count, error) => error.code === "unreachable" && count < 2 },
      mutations: { networkMode: "always" },
    },
    queryCache: new QueryCache({
      onError(error) {
        if (error instanceof Failure && error.code === "unauthenticated") {
          leaveFor(`/sign-in?next=${encodeURIComponent(location.pathname + location.search)}`);
        }
      },
    }),
  });
}

export function DataProvider({ children }: { children: ReactNode }) {
  const [client] = useState(createClient);
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}
