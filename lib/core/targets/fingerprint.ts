/** The kind of every target that the settings do not name. Its proposals are claimed and carried out by an agent. */
export const AGENT_KIND = "agent";

export function agentFingerprint(target: string): string {
  return `${AGENT_KIND}:${target}`;
}

/** A fingerprint starts with its target's kind, in every format. */
export function kindIn(fingerprint: string): string {
  return fingerprint.slice(0, fingerprint.indexOf(":"));
}
