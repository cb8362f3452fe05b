import type { FormAction } from "@/lib/core/action-result";
import type { Scope } from "@/lib/core/actor";
import type { KeyList } from "@/lib/workspace/keys";
import { Badge } from "../ui/badge";
import { DialogButton } from "../ui/dialog-button";
import { Checkbox, Input } from "../ui/field";
import { Section } from "../ui/page";
import { Table } from "../ui/table";
import { LastUsed, SecretHint, SHOWN_ONCE } from "./secret";

const SCOPES: [Scope, string][] = [
  ["propose", "Submit, and follow and execute its own proposals."],
  ["execute", "Execute any agent's approved proposals."],
  ["review", "Decide where a rule names this agent."],
  ["files:read", "Read the workspace's files."],
  ["files:propose", "Read files, and propose changes to them."],
  ["files:write", "The same, and write to direct folders without review."],
  ["audit:read", "Export the audit log."],
  ["bind", "Name the tenant and principal on each request."],
];

interface Props {
  keys: KeyList;
  actions: { create: FormAction<string>; rotate: FormAction<string>; revoke: FormAction };
}

export function Keys({ keys, actions }: Props) {
  const reveal = { label: "Agent key", note: SHOWN_ONCE };
  const create = (
    <DialogButton label="Create key" title="Create an agent key" tone="primary" action={actions.create} reveal={reveal}>
      <Input label="Agent name" name="agent" placeholder="billing-agent" required autoCapitalize="none" />
      <fieldset className="grid gap-2">
        <legend className="mb-1.5 font-medium">Scopes</legend>
        {SCOPES.map(([scope, hint]) => (
          <Checkbox
            key={scope}
            name="scopes[]"
            value={scope}
            label={scope}
            hint={hint}
            defaultChecked={scope === "propose"}
          />
        ))}
      </fieldset>
      <div className="grid grid-cols-2 gap-3">
        <Input label="Principal" name="principal" hint="Optional: whom it acts for." />
        <Input label="Tenant" name="tenant" hint="Optional: all that it can see." />
      </div>
    </DialogButton>
  );

  return (
    <Section
      title="Agent keys"
      about="Each agent has its own key. Its name, tenant and principal go on everything that it proposes."
      action={create}
    >
      <Table
        items={keys}
        keyOf={(key) => key.agent}
        empty="No agents yet. Create a key, and give it to your agent as its bearer token."
        columns={[
          { header: "Agent", cell: (key) => <span className="font-medium">{key.agent}</span> },
          { header: "Key", cell: (key) => (key.revoked ? <Badge>Revoked</Badge> : <SecretHint hint={key.hint} />) },
          { header: "Scopes", cell: (key) => key.scopes.join(", ") },
          {
            header: "Bound to",
            cell: ({ tenant, principal }) =>
              [tenant && `tenant ${tenant}`, principal].filter(Boolean).join(", ") || "–",
          },
          { header: "Last used", cell: (key) => <LastUsed at={key.lastUsedAt} /> },
          {
            header: "Actions",
            isActions: true,
            cell: ({ agent, revoked }) =>
              !revoked && (
                <>
                  <DialogButton
                    size="small"
                    label="Rotate"
                    title={`Rotate the key of ${agent}?`}
                    action={actions.rotate}
                    given={{ agent }}
                    reveal={reveal}
                  >
                    <p>The old key stops at once. Open proposals carry on under the new one.</p>
                  </DialogButton>
                  <DialogButton
                    size="small"
                    tone="danger"
                    label="Revoke"
                    title={`Revoke the key of ${agent}?`}
                    action={actions.revoke}
                    given={{ agent }}
                  >
                    <p>The key stops at once, and the agent's open proposals go stale.</p>
                  </DialogButton>
                </>
              ),
          },
        ]}
      />
    </Section>
  );
}
