import Link from "next/link";
import type { FormAction } from "@/lib/core/action-result";
import { roleName } from "@/lib/core/permissions";
import type { Membership } from "@/lib/workspace/workspaces";
import { DialogButton } from "../ui/dialog-button";
import { Input } from "../ui/field";
import { Section } from "../ui/page";
import { Table } from "../ui/table";

interface Props {
  current: string;
  memberships: Membership[];
  actions: Record<"create" | "rename", FormAction>;
}

export function Workspaces({ current, memberships, actions }: Props) {
  const create = (
    <DialogButton label="Create workspace" title="Create a workspace" tone="primary" action={actions.create}>
      <Input label="Name" name="name" placeholder="Support team" required />
      <Input
        label="Slug"
        name="slug"
        placeholder="support"
        required
        autoCapitalize="none"
        hint="Used in links and commands. It never changes."
      />
    </DialogButton>
  );
  return (
    <Section
      title="Your workspaces"
      about="Each has its own members, keys, policy and audit log. Nothing crosses between them."
      action={create}
    >
      <Table
        items={memberships}
        keyOf={(membership) => membership.id}
        empty="None."
        columns={[
          {
            header: "Name",
            cell: ({ slug, name }) => (
              <Link href={`/w/${slug}/proposals`} prefetch={false} className="font-medium text-link hover:underline">
                {name}
              </Link>
            ),
          },
          { header: "Slug", cell: ({ slug }) => <code className="font-mono text-xs">{slug}</code> },
          { header: "Your role", cell: ({ role }) => roleName(role) },
          {
            header: "Actions",
            isActions: true,
            cell: ({ slug, name }) =>
              slug === current && (
                <DialogButton size="small" label="Rename" title="Rename this workspace" action={actions.rename}>
                  <Input label="Name" name="name" defaultValue={name} required />
                </DialogButton>
              ),
          },
        ]}
      />
    </Section>
  );
}
