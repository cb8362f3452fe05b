import { AuditLog } from "@/components/audit/audit-log";
import { Empty, Page } from "@/components/ui/page";
import { whyForbidden } from "@/lib/core/permissions";
import { publicKeyOf } from "@/lib/reports/signing";
import { enter, type WorkspaceProps } from "../enter";

export default async function AuditPage(props: WorkspaceProps) {
  const { store, person } = await enter(props);
  const forbidden = whyForbidden(person, "audit");
  return (
    <Page title="Audit log">
      {forbidden ? <Empty title={forbidden} /> : <AuditLog publicKey={publicKeyOf(store.secret)} />}
    </Page>
  );
}
