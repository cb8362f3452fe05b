import type { FormAction } from "@/lib/core/action-result";
import { ROLES, type Role } from "@/lib/core/actor";
import { roleName } from "@/lib/core/permissions";
import type { MemberList } from "@/lib/workspace/members";
import { DialogButton } from "../ui/dialog-button";
import { Input, Select } from "../ui/field";
import { Section } from "../ui/page";
import { Table } from "../ui/table";
import { Time } from "../ui/time";

interface Props extends MemberList {
  actions: { invite: FormAction<string>; reset: FormAction<string> } & Record<
    "setRole" | "remove" | "cancel",
    FormAction
  >;
}

function RoleSelect({ initial }: { initial: Role }) {
  return (
    <Select
      label="Role"
      name="role"
      defaultValue={initial}
      hint="Viewers read. Editors also decide. Admins also manage and audit."
    >
      {ROLES.map((one) => (
        <option key={one} value={one}>
          {roleName(one)}
        </option>
      ))}
    </Select>
  );
}

export function Members({ members, invitations, actions }: Props) {
  const invite = (
    <DialogButton
      label="Invite"
      title="Invite someone"
      tone="primary"
      action={actions.invite}
      reveal={{
        label: "Invitation link",
        note: "Send it to them yourself. It works once, for 7 days, and is not shown again.",
      }}
    >
      <Input label="Email" name="email" type="email" required />
      <RoleSelect initial="editor" />
    </DialogButton>
  );
  return (
    <>
      <Section
        title="Members"
        about="A change of role or a removal takes effect on their next request."
        action={invite}
      >
        <Table
          items={members}
          keyOf={(member) => member.email}
          empty="No members yet."
          columns={[
            { header: "Email", cell: (member) => <span className="font-medium">{member.email}</span> },
            { header: "Role", cell: (member) => roleName(member.role) },
            { header: "Joined", cell: (member) => <Time at={member.since} as="ago" /> },
            {
              header: "Actions",
              isActions: true,
              cell: ({ email, role }) => (
                <>
                  <DialogButton
                    size="small"
                    label="Change role"
                    title={`Change the role of ${email}`}
                    action={actions.setRole}
                    given={{ email }}
                  >
                    <RoleSelect initial={role} />
                  </DialogButton>
                  <DialogButton
                    size="small"
                    label="Reset password"
                    title={`Reset the password of ${email}`}
                    action={actions.reset}
                    given={{ email }}
                    reveal={{ label: "Reset link", note: "Send it to them yourself. It works once, for a day." }}
                  >
                    <p>You get a link where they choose a new password. Using it ends their sessions.</p>
                  </DialogButton>
                  <DialogButton
                    size="small"
                    tone="danger"
                    label="Remove"
                    title={`Remove ${email}?`}
                    action={actions.remove}
                    given={{ email }}
                  >
                    <p>
                      Their access and tokens end at once. Approvals that they gave stop counting for anything that has
                      not run.
                    </p>
                  </DialogButton>
                </>
              ),
            },
          ]}
        />
      </Section>
      {invitations.length > 0 && (
        <Section title="Invitations">
          <Table
            items={invitations}
            keyOf={(invitation) => invitation.email}
            empty="None."
            columns={[
              { header: "Email", cell: (invitation) => invitation.email },
              { header: "Role", cell: (invitation) => roleName(invitation.role) },
              { header: "Expiry", cell: (invitation) => <Time at={invitation.expiresAt} as="left" /> },
              {
                header: "Actions",
                isActions: true,
                cell: ({ email }) => (
                  <DialogButton
                    size="small"
                    tone="danger"
                    label="Revoke"
                    title={`Revoke the invitation of ${email}?`}
                    action={actions.cancel}
                    given={{ email }}
                  />
                ),
              },
            ]}
          />
        </Section>
      )}
    </>
  );
}
