import type { FormAction } from "@/lib/core/action-result";
import type { SessionList } from "@/lib/workspace/sessions";
import { NewPassword } from "../account/forms";
import { Badge } from "../ui/badge";
import { DialogButton } from "../ui/dialog-button";
import { Input } from "../ui/field";
import { Section } from "../ui/page";
import { Table } from "../ui/table";
import { Time } from "../ui/time";

interface Props {
  email: string;
  sessions: SessionList;
  actions: Record<"changePassword" | "endSession", FormAction>;
}

export function Account({ email, sessions, actions }: Props) {
  const change = (
    <DialogButton label="Change password" title="Change your password" action={actions.changePassword}>
      <Input label="Current password" name="current" type="password" autoComplete="current-password" required />
      <NewPassword label="New password" name="next" />
    </DialogButton>
  );
  return (
    <>
      <Section
        title="Password"
        about={`You sign in as ${email}. Changing your password ends your other sessions.`}
        action={change}
      />
      <Section title="Sessions" about="Where you are signed in. A session lasts 14 days.">
        <Table
          items={sessions}
          keyOf={(session) => session.id}
          empty="None."
          columns={[
            { header: "Browser", cell: (session) => <span className="text-xs">{session.browser || "Unknown"}</span> },
            { header: "Signed in", cell: (session) => <Time at={session.since} as="ago" /> },
            {
              header: "Actions",
              isActions: true,
              cell: ({ id, isCurrent }) =>
                isCurrent ? (
                  <span className="whitespace-nowrap">
                    <Badge tone="good">This one</Badge>
                  </span>
                ) : (
                  <DialogButton
                    size="small"
                    tone="danger"
                    label="End session"
                    title="End this session?"
                    action={actions.endSession}
                    given={{ id }}
                  />
                ),
            },
          ]}
        />
      </Section>
    </>
  );
}
