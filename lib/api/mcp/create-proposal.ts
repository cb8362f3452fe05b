import { z } from "zod";
import { checkEnvelope } from "../../core/envelope/revision";
import { expecting, listOf, openObject, optional, parseInput, text, word } from "../../core/fields";
import type { Json, JsonObject } from "../../core/json/value";
import { isObject } from "../../core/json/value";
import { LIMITS } from "../../core/limits";
import { requirePermission } from "../../core/permissions";
import { refuseField } from "../../core/refusal";
import { checkArguments } from "../../core/targets/arguments";
import { invokeCapability, listCapabilities } from "../../proposals/capabilities";
import { envelopeAround, submitEnvelope } from "../../proposals/submit";
import { toolNameOf } from "../../settings/tool-names";
import type { Loaded } from "../../workspace/loaded";
import type { ToolCall } from "./tool";

const shorthand = openObject({
  proposal_type: optional(word),
  metadata: optional(openObject({ evidence_links: optional(listOf(text, LIMITS.evidence)) })),
  source_evidence: optional(z.array(z.custom<Json>(), expecting("a list"))),
});

const ALIASES = { title: "summary", reasoning: "reason" };

/** Takes an envelope, or the shorter form in which `proposal_type` names a capability and `metadata` holds its arguments. */
export async function createProposal({ store, agent }: ToolCall, args: JsonObject): Promise<Loaded> {
  requirePermission(agent, "proposeActions");
  const {
    proposal_type: type,
    metadata: { evidence_links: links = [] } = {},
    source_evidence: cited = [],
  } = parseInput(shorthand, args);
  const { proposal_type: _type, ...fields } = args;
  for (const [alias, field] of Object.entries(ALIASES)) {
    if (fields[alias] && fields[field])
      throw refuseField(alias, `This is another name for ${field}. Send one of them.`);
    if (fields[alias]) fields[field] = fields[alias];
    delete fields[alias];
  }
  if (!type) return submitEnvelope(store, agent, checkEnvelope(fields));

  const { evidence_links: _links, target_proposal_id: other, ...given } = isObject(args.metadata) ? args.metadata : {};
  const details = { ...fields, source_evidence: [...cited, ...links.map((url) => ({ type: "link", url }))] };
  if (other) {
    const envelope = envelopeAround(
      { ...details, metadata: { ...given, proposal_type: type } },
      { name: "inbox", operation: "withdraw" },
      { target_proposal_id: other },
    );
    return submitEnvelope(store, agent, envelope);
  }

  const { items } = await listCapabilities(store, agent);
  const capability = items.find(({ name }) => toolNameOf(name) === toolNameOf(type));
  if (!capability)
    throw refuseField(
      "proposal_type",
      `Must be one of: ${items.map(({ name }) => name).join(", ") || "none is set up"}.`,
    );
  // What is no argument stays on the card as metadata.
  const part = (isArgument: boolean) =>
    Object.fromEntries(Object.entries(given).filter(([name]) => Object.hasOwn(capability.args, name) === isArgument));
  checkArguments(capability.args, part(true), "metadata");
  return invokeCapability(store, agent, capability.name, { ...details, metadata: part(false), args: part(true) });
}
