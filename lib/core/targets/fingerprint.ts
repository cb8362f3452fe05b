import { shortDigest } from "../digest";
import type { Policy } from "../policy/rule";

/**
 * Stands for all in the settings that decides what executing would do. It is part of a revision's hash, and a
 * proposal goes stale when it changes. Wording is left out, so that fixing a description stops nothing.
 */
export function targetFingerprint({ targets, capabilities }: Policy, name: string, operation: string): string {
  const target = targets.get(name);
  if (!target) return `agent:${name}`;
  if (target.kind === "http") return `http:${shortDigest(JSON.stringify([name, target.url]))}`;
  const capability = target.kind === "sql" ? capabilities.get(operation) : undefined;
  const { description: _description, summary: _summary, completion_tool: _tool, ...behaviour } = capability ?? {};
  return `${target.kind}:${shortDigest(JSON.stringify([name, target, behaviour]))}`;
}
