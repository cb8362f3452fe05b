import { route } from "@/lib/api/route";

export const POST = route(async (call) => {
  // Loaded on first use, since many installations never need the SDK.
  const { serveMcp } = await import("@/lib/api/mcp/server");
  return serveMcp(call);
});
