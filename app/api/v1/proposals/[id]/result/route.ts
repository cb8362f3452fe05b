import { operation } from "@/lib/api/operation";
import { proposalRoute } from "@/lib/api/route";
import { reportResult, resultInput } from "@/lib/proposals/report";

export const POST = operation(
  { id: "report", summary: "Report how a claim went", body: resultInput },
  proposalRoute(reportResult),
);
