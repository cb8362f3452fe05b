import { operation } from "@/lib/api/operation";
import { json } from "@/lib/api/respond";
import { openRoute } from "@/lib/api/route";

/** Says only that the process is alive, since restarting it would not bring a database back. */
export const GET = operation(
  { id: "health", summary: "Whether the server is up", answer: "Status", isOpen: true },
  openRoute(async () => json('{"status":"ok"}')),
);
