import type { Proposal } from "../core/lifecycle/proposal";
import { riskRank } from "../core/policy/outcome";
import { plural, shorten } from "../core/text";
import { spellOutHidden } from "../core/view/hidden-characters";

const LISTED = 15;

/** From the most urgent down. */
const OCCASIONS = { expiring: "Expires soon", escalated: "Escalated", arrived: "Review" } as const;
export type Occasion = keyof typeof OCCASIONS;

/** All that a notice says. Nothing in it comes from an action or from evidence. */
export interface Digest {
  headline: string;
  items: { title: string; about: string; url: string }[];
  /** How many more there are than are listed. */
  more: number;
  workspace: { name: string; url: string };
}

export function digestOf(
  proposals: Proposal[],
  occasions: ReadonlyMap<number, Occasion>,
  workspace: Digest["workspace"],
): Digest {
  const occasionOf = ({ id }: Proposal) => occasions.get(id) ?? "arrived";
  const urgency = (proposal: Proposal) => Object.keys(OCCASIONS).indexOf(occasionOf(proposal));
  const oneLine = (text: string) => spellOutHidden(text.replace(/[\r\n]+/g, " "));
  const listed = proposals
    .toSorted((a, b) => urgency(a) - urgency(b) || riskRank(b.policy.risk) - riskRank(a.policy.risk) || a.id - b.id)
    .slice(0, LISTED);
  const items = listed.map((proposal) => ({
    title: `${OCCASIONS[occasionOf(proposal)]}: ${shorten(oneLine(proposal.revision.title), 240)}`,
    about: `#${proposal.id} from ${proposal.agent.name}, risk: ${oneLine(proposal.policy.risk)}`,
    url: `${workspace.url}/proposals/${proposal.id}`,
  }));
  const [only] = proposals.length === 1 ? items : [];
  return {
    headline: only?.title ?? `${plural(proposals.length, "proposal")} wait for a decision`,
    items,
    more: proposals.length - items.length,
    workspace,
  };
}
