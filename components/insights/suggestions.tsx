import type { FormAction } from "@/lib/core/action-result";
import { roleMay } from "@/lib/core/permissions";
import type { Insights } from "@/lib/reports/insights";
import { useWorkspace } from "../shell/workspace-context";
import { ActionButton } from "../ui/action-button";
import { buttonClass } from "../ui/button";
import { Notice } from "../ui/notice";
import { PageLink } from "../ui/page-link";
import { Marked } from "../ui/text";
import { asCount } from "./labels";

interface Props {
  suggestions: Insights["suggestions"];
  dismiss: FormAction<unknown>;
}

export function Suggestions({ suggestions, dismiss }: Props) {
  const isAdmin = roleMay(useWorkspace().role, "administer");
  return suggestions.map(({ approvals, ...kind }) => (
    <Notice
      key={JSON.stringify(kind)}
      tone="info"
      action={
        isAdmin && (
          <span className="flex items-start gap-2 text-ink">
            <PageLink to="settings/policy" query={kind} className={buttonClass({ size: "small" })}>
              Try a bounded rule
            </PageLink>
            <ActionButton action={dismiss} given={kind}>
              Dismiss
            </ActionButton>
          </span>
        )
      }
    >
      People have approved <Marked>{`${kind.target} › ${kind.operation}`}</Marked> from {kind.agent}{" "}
      {asCount(approvals)} times, and never rejected or edited it.
      {!isAdmin && " An Admin could let a rule do that."}
    </Notice>
  ));
}
