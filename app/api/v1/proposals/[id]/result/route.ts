import { proposalRoute } from "@/lib/api/route";
import { reportResult } from "@/lib/proposals/report";

export const POST = proposalRoute(reportResult);
