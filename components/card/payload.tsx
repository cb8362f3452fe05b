import { asMessage } from "@/lib/core/envelope/message";
import { isObject, type Json } from "@/lib/core/json/value";
import type { Card } from "@/lib/core/view/card";
import { otherFieldsOf, planAsMarkdown } from "@/lib/core/view/plan";
import { Changes } from "../diff/changes";
import { CommandView } from "../diff/command-view";
import { Fields } from "../diff/fields";
import { MessageView } from "../diff/message-view";
import { PlanView } from "../diff/plan-view";
import { Badge } from "../ui/badge";
import { CopyButton } from "../ui/copy-box";
import { Panel, PanelNote } from "../ui/panel";

function hasFields(value: Json | undefined) {
  return isObject(value) && Object.keys(value).length > 0 ? value : null;
}

/** What would change, and every field of the action that would run. */
export function Payload({ card: { proposal, plan, traits, timeline } }: { card: Card }) {
  const { envelope, changes, execution } = proposal;
  // Leaving rows out also marks a proposal as edited, but leaves its action the agent's.
  const edited =
    proposal.edited &&
    timeline.some(({ type, data, actor }) => type === "proposal.revised" && data.changed && actor.type === "user");
  const action = hasFields(envelope.action);
  const isRead = proposal.changes_source === "target";
  const diffShowsAction = traits.reads?.showsAction ?? false;
  const message = action && !isRead ? asMessage(action) : null;
  const { command, ...besideCommand } = action ?? {};
  const isCommand = typeof command === "string" && !isRead && !message;
  const isShownAbove = Boolean(message) || isCommand || (plan !== null && !action);
  const fields = message ? hasFields(message.rest) : isCommand ? hasFields(besideCommand) : action;
  const sentPlan = hasFields(envelope.plan);
  const source = (
    <Badge tone={edited ? "info" : "neutral"}>
      {edited ? `${isRead ? "Revised" : "Edited"} by a reviewer` : "Stated by the agent"}
    </Badge>
  );
  const result = execution?.result ?? null;
  const extras = [
    ["Plan", plan ? null : sentPlan],
    ["Metadata", proposal.follows?.as === "undo" ? null : hasFields(envelope.metadata)],
    [
      "Result",
      result === null || diffShowsAction || (isRead && hasFields(result)?.keys)
        ? null
        : (hasFields(result) ?? { value: result }),
    ],
  ] as const;

  return (
    <>
      <Changes
        changes={changes}
        tenant={proposal.tenant}
        isRead={isRead}
        source={
          isRead ? (
            <Badge tone="good">Read from the {traits.reads?.from}</Badge>
          ) : (
            <Badge>{edited ? "Stated, not read from the target" : "Stated by the agent"}</Badge>
          )
        }
      />
      {message && <MessageView message={message} source={source} />}
      {isCommand && <CommandView command={command} source={source} />}
      {plan && sentPlan && proposal.decision?.verdict === "approve" && (
        <p>
          <CopyButton label="Copy as Markdown" text={planAsMarkdown(plan, otherFieldsOf(sentPlan))} />
        </p>
      )}
      {plan && sentPlan && <PlanView plan={plan} sent={sentPlan} title={proposal.title} />}
      {!diffShowsAction && (fields || !isShownAbove) && (
        <Panel
          title={isRead ? "Arguments" : isShownAbove ? "Other fields of the action" : "Action"}
          detail={
            isRead
              ? proposal.follows?.as === "undo" && `of #${proposal.follows.id}, which this undoes`
              : changes.length > 0 && "This is what runs"
          }
          aside={source}
        >
          {fields ? <Fields object={fields} /> : <PanelNote>The action has no fields.</PanelNote>}
        </Panel>
      )}
      {extras.map(
        ([title, object]) =>
          object && (
            <Panel key={title} title={title}>
              <Fields object={object} />
            </Panel>
          ),
      )}
    </>
  );
}
