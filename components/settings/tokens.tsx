import type { FormAction } from "@/lib/core/action-result";
import type { TokenList } from "@/lib/workspace/tokens";
import { DialogButton } from "../ui/dialog-button";
import { Input } from "../ui/field";
import { Section } from "../ui/page";
import { Table } from "../ui/table";
import { LastUsed, SecretHint, SHOWN_ONCE } from "./secret";

interface Props {
  email: string;
  tokens: TokenList;
  actions: { create: FormAction<string>; revoke: FormAction };
}

export function Tokens({ email, tokens, actions }: Props) {
  const create = (
    <DialogButton
      label="Create token"
      title="Create a personal token"
      tone="primary"
      action={actions.create}
      given={{ email }}
      reveal={{ label: "Personal token", note: SHOWN_ONCE }}
    >
      <Input label="Name" name="name" placeholder="Laptop scripts" required />
    </DialogButton>
  );
  return (
    <Section
      title="Personal tokens"
      about="A token acts as its person over the API, in this workspace. Never give one to an agent: it could approve its own work."
      action={create}
    >
      <Table
        items={tokens}
        keyOf={(token) => token.id}
        empty="No tokens yet."
        columns={[
          { header: "Name", cell: (token) => <span className="font-medium">{token.name}</span> },
          { header: "Person", cell: (token) => token.email },
          { header: "Token", cell: (token) => <SecretHint hint={token.hint} /> },
          { header: "Last used", cell: (token) => <LastUsed at={token.lastUsedAt} /> },
          {
            header: "Actions",
            isActions: true,
            cell: ({ id, name }) => (
              <DialogButton
                size="small"
                tone="danger"
                label="Revoke"
                title={`Revoke “${name}”?`}
                action={actions.revoke}
                given={{ id }}
              />
            ),
          },
        ]}
      />
    </Section>
  );
}
