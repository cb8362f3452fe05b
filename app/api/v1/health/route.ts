import { json } from "@/lib/api/respond";
import { openRoute } from "@/lib/api/route";

/** Says only that the process is alive, since restarting it would not bring a database back. */
export const GET = openRoute(async () => json('{"status":"ok"}'));
