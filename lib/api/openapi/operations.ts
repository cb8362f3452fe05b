import { z } from "zod";
import { planSchema } from "../../core/envelope/plan";
import { envelopeSchema } from "../../core/envelope/schema";
import { jsonObject, optional } from "../../core/fields";
import { fileEdit } from "../../core/files/edits";
import { claimInput } from "../../proposals/claim";
import { commentInput } from "../../proposals/comment";
import { decisionInput } from "../../proposals/decide";
import { executionInput, settlementInput } from "../../proposals/execute";
import { listInput } from "../../proposals/list/list";
import { resultInput } from "../../proposals/report";
import { resolutionInput } from "../../proposals/resolve";
import { revisionInput } from "../../proposals/revise";
import { undoInput } from "../../proposals/undo";
import { waitInput } from "../../proposals/wait";
import { withdrawalInput } from "../../proposals/withdraw";
import { exportInput } from "../../reports/export";
import { targetResult } from "../../targets/http/http-target";
import { fileInput, fileListInput } from "../../workspace/files/read";
import { shapeOf } from "../json-schema";
import type { ANSWERS } from "./answers";

export interface Operation {
  id: string;
  summary: string;
  body?: z.ZodType;
  query?: z.ZodType;
  /** A proposal, unless it says otherwise. */
  answer?: keyof typeof ANSWERS | "export";
  /** It answers 201 with a new proposal, and 200 with one that exists. */
  creates?: true;
  isOpen?: true;
}

const { target_system: _target, action: _action, ...optionalFields } = shapeOf(envelopeSchema);
const { path: _path, ...edit } = shapeOf(fileEdit);
const { path: _file, ...fileQuery } = shapeOf(fileInput);
const on = (verb: string) => `POST /api/v1/proposals/{id}/${verb}`;

/** By method and path. */
export const OPERATIONS: Record<string, Operation> = {
  "POST /api/v1/proposals": { id: "propose", summary: "Submit an envelope", body: envelopeSchema, creates: true },
  "GET /api/v1/proposals": {
    id: "listProposals",
    summary: "List proposals, without payloads",
    query: listInput,
    answer: "ProposalPage",
  },
  "GET /api/v1/proposals/{id}": {
    id: "getProposal",
    summary: "Read a proposal, or wait until there is something to do",
    query: waitInput,
  },
  "GET /api/v1/proposals/{id}/bundle": {
    id: "getBundle",
    summary: "Read everything about a proposal",
    answer: "Bundle",
  },
  [on("decisions")]: { id: "decide", summary: "Decide on one revision", body: decisionInput },
  [on("revisions")]: { id: "revise", summary: "Revise, restage or renew", body: revisionInput },
  [on("comments")]: { id: "comment", summary: "Comment", body: commentInput },
  [on("rechecks")]: { id: "recheck", summary: "Run the server's re-checks now" },
  [on("withdraw")]: { id: "withdraw", summary: "Withdraw", body: withdrawalInput },
  [on("claim")]: { id: "claim", summary: "Claim an approved proposal, to carry it out", body: claimInput },
  [on("result")]: { id: "report", summary: "Report how a claim went", body: resultInput },
  [on("execute")]: { id: "execute", summary: "Have the server run it", body: executionInput },
  [on("settle")]: { id: "settle", summary: "Run it if a rule now settles it", body: settlementInput },
  [on("resolve")]: { id: "resolve", summary: "Settle an unknown outcome, or mark a plan done", body: resolutionInput },
  [on("undo")]: { id: "undo", summary: "Propose the inverse", body: undoInput, creates: true },
  "POST /api/v1/plans": { id: "submitPlan", summary: "Submit a plan", body: planSchema, creates: true },
  "GET /api/v1/capabilities": {
    id: "listCapabilities",
    summary: "List the capabilities that the caller may use",
    answer: "Capabilities",
  },
  "POST /api/v1/capabilities/{name}": {
    id: "invoke",
    summary: "Propose a change through a capability",
    body: z.strictObject({ args: optional(jsonObject), ...optionalFields }),
    creates: true,
  },
  "GET /api/v1/files": { id: "listFiles", summary: "List files", query: fileListInput, answer: "FilePage" },
  "GET /api/v1/files/{path}": { id: "getFile", summary: "Read a file", query: z.object(fileQuery), answer: "File" },
  "POST /agent-api/v1/workspaces/{workspace}/files/{path}/proposals": {
    id: "proposeFileEdit",
    summary: "Propose to create, edit or delete a file",
    body: z.strictObject({ ...edit, ...optionalFields }),
    creates: true,
  },
  "POST /api/v1/results": {
    id: "reportTargetResult",
    summary: "An HTTP target reports, with its result_token as the bearer",
    body: targetResult,
    answer: "Status",
  },
  "GET /api/v1/audit/export": {
    id: "exportAudit",
    summary: "Export the audit log",
    query: exportInput,
    answer: "export",
  },
  "GET /api/v1/health": { id: "health", summary: "Whether the server is up", answer: "Status", isOpen: true },
  "GET /api/v1/ready": { id: "ready", summary: "Whether this node can serve", answer: "Status", isOpen: true },
  "GET /api/v1/openapi.json": { id: "getOpenApi", summary: "This document", answer: "Document", isOpen: true },
  "GET /api/v1/envelope.schema.json": {
    id: "getEnvelopeSchema",
    summary: "The envelope's JSON Schema",
    answer: "Document",
    isOpen: true,
  },
};
