import type { FormAction } from "@/lib/core/action-result";
import type { SessionList } from "@/lib/workspace/sessions";
import { NewPassword } from "../account/forms";
import { ActionButton } from "../ui/action-button";
import { Badge } from "../ui/badge";
import { DialogButton } from "../ui/dialog-button";
import { Input } from "../ui/field";
import { Section } from "../ui/page";
import { Table } from "../ui/table";
import { Time } from "../ui/time";

interface Props {
  email: string;
  hasPassword: boolean;
  sessions: SessionList;
  mail: { isOn: boolean; isAvailable: boolean };
  actions: Record<"changePassword" | "endSession" | "setMail", FormAction>;
}

export function Account({ email, hasPassword, sessions, mail, actions }: Props) {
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
        about={`You sign in as ${email}${hasPassword ? ". Changing your password ends your other sessions." : " through single sign-on, and have no password here."}`}
        action={hasPassword && change}
      />
      <Section
        title="Mail"
        about={
          mail.isAvailable
            ? `Mail about proposals that wait for your decision is ${mail.isOn ? "on" : "off"} for this workspace.`
            : "This server sends no mail. An operator turns it on with COUNTERSIGN_SMTP_URL."
        }
        action={
          mail.isAvailable && (
            <ActionButton action={actions.setMail} given={{ on: !mail.isOn }}>
              Turn mail {mail.isOn ? "off" : "on"}
            </ActionButton>
          )
        }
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
