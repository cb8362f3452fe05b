import { errorResponse, json } from "@/lib/api/respond";
import { checkHealth } from "@/lib/store/outage";
import { servedStore } from "@/lib/store/store";

export function GET(): Promise<Response> {
  return checkHealth(servedStore()).then(() => json('{"status":"ok"}'), errorResponse);
}
