import { operation } from "@/lib/api/operation";
import { proposalRoute } from "@/lib/api/route";
import { commentInput, commentOnProposal } from "@/lib/proposals/comment";

export const POST = operation(
  { id: "comment", summary: "Comment", body: commentInput },
  proposalRoute(commentOnProposal),
);
