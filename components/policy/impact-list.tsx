import type { Impact } from "@/lib/core/view/impact";
import { describeImpact } from "@/lib/core/view/impact";
import { Notice } from "../ui/notice";
import { ProposalLink } from "../ui/page-link";
import { Text } from "../ui/text";

/** What saving a draft does to proposals that are open. */
export function ImpactList({ impact }: { impact: Impact[] }) {
  return impact.map((one) => (
    <Notice key={one.effect} tone={one.effect === "denied" ? "bad" : "warn"}>
      <p className="font-medium">{describeImpact(one)}</p>
      <ul>
        {one.examples.map(({ id, title }) => (
          <li key={id}>
            <ProposalLink id={id} className="underline" /> <Text limit={200}>{title}</Text>
          </li>
        ))}
        {one.count > one.examples.length && <li>And {(one.count - one.examples.length).toLocaleString("en")} more.</li>}
      </ul>
    </Notice>
  ));
}
