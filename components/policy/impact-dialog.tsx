import type { Impact } from "@/lib/core/view/impact";
import { ConfirmDialog } from "../ui/confirm-dialog";
import { ImpactList } from "./impact-list";

interface Props {
  impact: Impact[];
  /** The Admin has accepted a smaller one already. */
  hasGrown: boolean;
  onAccept(most: Record<string, number>): void;
  onClose(): void;
}

/** It asks again if more have arrived, but only once, or a runaway agent could keep its own rule from being saved. */
export function ImpactDialog({ impact, hasGrown, onAccept, onClose }: Props) {
  const most = Object.fromEntries(
    impact.map(({ effect, count }) => [effect, hasGrown ? Number.MAX_SAFE_INTEGER : count]),
  );
  return (
    <ConfirmDialog
      title={hasGrown ? "More proposals have arrived, so nothing is saved yet" : "This changes proposals that are open"}
      confirm="Save anyway"
      onConfirm={() => onAccept(most)}
      onClose={onClose}
    >
      <ImpactList impact={impact} />
      {hasGrown && <p className="text-muted">So will any more like them that arrive before you save.</p>}
    </ConfirmDialog>
  );
}
