import { Deliveries } from "@/components/settings/deliveries";
import { Empty } from "@/components/ui/page";
import { whyForbidden } from "@/lib/core/permissions";
import type { WorkspaceProps } from "../../enter";
import { bindActions, enter } from "../../enter";
import { resend, test } from "./actions";

export default async function DeliveriesPage(props: WorkspaceProps) {
  const { person, slug } = await enter(props);
  const forbidden = whyForbidden(person, "administer");
  if (forbidden) return <Empty title={forbidden} />;
  return <Deliveries actions={bindActions(slug, { test, resend })} />;
}
