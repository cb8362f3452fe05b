import type { ReactNode } from "react";
import type { Plan } from "@/lib/core/envelope/plan";
import type { JsonObject } from "@/lib/core/json/value";
import { sentenceCase } from "@/lib/core/text";
import { otherFieldsOf } from "@/lib/core/view/plan";
import type { Tone } from "../ui/badge";
import { Badge } from "../ui/badge";
import { Panel } from "../ui/panel";
import { Text } from "../ui/text";
import { useMore } from "../ui/use-more";
import { Fields } from "./fields";

const ACTIONS: Record<string, Tone> = { create: "good", modify: "info", delete: "bad" };
const SEVERITIES = new Map<string, Tone>([
  ["high", "bad"],
  ["critical", "bad"],
  ["medium", "warn"],
]);

function Part<Item>({
  title,
  items = [],
  render,
}: {
  title: string;
  items: Item[] | undefined;
  render(item: Item): ReactNode;
}) {
  const [shown, more] = useMore(items, 30, title.toLowerCase());
  if (items.length === 0) return null;
  return (
    <Panel title={title} detail={items.length > 1 && items.length}>
      <ul className="divide-y divide-line">
        {shown.map((item, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a revision's plan never moves
          <li key={index} className="grid grid-cols-1 gap-1 px-3 py-2">
            {render(item)}
          </li>
        ))}
      </ul>
      {more}
    </Panel>
  );
}

function Aside({ label, text }: { label?: string; text: string | undefined }) {
  if (!text) return null;
  return (
    <p className="text-muted">
      {label && `${label}: `}
      <Text limit={2_000}>{text}</Text>
    </p>
  );
}

/** `sent` is the plan as it was sent, which may hold more than `plan` knows of. */
export function PlanView({ plan, sent, title }: { plan: Plan; sent: JsonObject; title: string }) {
  const others = otherFieldsOf(sent);
  return (
    <>
      {plan.summary.trim() !== title && <Aside label="Plan" text={plan.summary} />}
      <Part
        title="Files"
        items={plan.affectedFiles}
        render={({ path, action, reason }) => (
          <div className="flex flex-wrap items-baseline gap-x-2">
            <Badge tone={ACTIONS[action]}>{sentenceCase(action)}</Badge>
            <code className="min-w-0 font-mono text-xs">
              <Text limit={300}>{path}</Text>
            </code>
            <Aside text={reason} />
          </div>
        )}
      />
      <Part
        title="Changes"
        items={plan.changes}
        render={({ file, location, currentCode, proposedChange, reasoning }) => (
          <>
            <p className="font-mono text-muted text-xs">
              <Text limit={400}>{[file, location].filter(Boolean).join(" · ")}</Text>
            </p>
            {currentCode && (
              <pre className="rounded-md border border-line bg-sunken px-2.5 py-1.5 font-mono text-xs/5">
                <span className="sr-only">Current code: </span>
                <Text>{currentCode}</Text>
              </pre>
            )}
            <p>
              <span className="font-medium">Proposed: </span>
              <Text>{proposedChange}</Text>
            </p>
            <Aside label="Why" text={reasoning} />
          </>
        )}
      />
      <Part
        title="Risks"
        items={plan.risks}
        render={({ description, severity, mitigation }) => (
          <>
            <p>
              {severity && (
                <Badge tone={SEVERITIES.get(severity.toLowerCase())}>
                  <Text limit={60}>{sentenceCase(severity)}</Text>
                </Badge>
              )}{" "}
              <Text>{description}</Text>
            </p>
            <Aside label="Mitigation" text={mitigation} />
          </>
        )}
      />
      <Part
        title="Alternatives"
        items={plan.alternatives}
        render={({ description, tradeoffs }) => (
          <>
            <Text>{description}</Text>
            <Aside label="Trade-offs" text={tradeoffs} />
          </>
        )}
      />
      {Object.keys(others).length > 0 && (
        <Panel title="Other fields of the plan">
          <Fields object={others} />
        </Panel>
      )}
    </>
  );
}
