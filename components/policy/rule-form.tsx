import type { FormAction } from "@/lib/core/action-result";
import { OUTCOMES } from "@/lib/core/policy/outcome";
import { COMPARISONS, OUTCOME_LABELS } from "@/lib/core/view/rule-form";
import { useDraft } from "../data/use-draft";
import { Dialog } from "../ui/dialog";
import { DraftForm } from "../ui/draft-form";
import { Input, Select } from "../ui/field";

interface Props {
  add: FormAction<string>;
  onAdded(text: string): void;
  onClose(): void;
}

const DRAFT = "rule";
const DEFAULT_OUTCOME = "require_approval";
const ROW = "grid grid-cols-1 gap-3 md:grid-cols-3";

export function RuleForm({ add, onAdded, onClose }: Props) {
  const outcome = useDraft<{ outcome: string }>(DRAFT).draft?.outcome ?? DEFAULT_OUTCOME;
  const isReviewed = outcome === "require_approval" || outcome === "escalate";
  const anyIfBlank = outcome === "allow" ? "" : " Blank matches any.";

  return (
    <Dialog wide title="Add a rule" onClose={onClose}>
      <DraftForm draft={DRAFT} action={add} submit="Add to the draft and replay" onDone={onAdded} onCancel={onClose}>
        <div className={ROW}>
          <Input label="Rule name" name="name" placeholder="e.g. small-refunds" required autoCapitalize="none" />
          <Input
            label="Target"
            name="target"
            placeholder="e.g. stripe"
            hint={`The system acted on.${anyIfBlank}`}
            autoCapitalize="none"
          />
          <Input
            label="Operation"
            name="operation"
            placeholder="e.g. refund"
            hint={`* stands for any text.${anyIfBlank}`}
            autoCapitalize="none"
          />
        </div>
        <div className={ROW}>
          <Input
            label="Only when the field"
            name="field"
            placeholder="e.g. amount_cents"
            hint="As the raw envelope spells it. Blank for no condition."
            autoCapitalize="none"
          />
          <Select label="Comparison" name="comparison">
            {Object.entries(COMPARISONS).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
          <Input
            label="Value"
            name="value"
            placeholder="e.g. 2500"
            hint='To compare digits as text, put them in "quotes".'
            autoCapitalize="none"
          />
        </div>
        <div className={ROW}>
          <Select label="Then" name="outcome" defaultValue={DEFAULT_OUTCOME}>
            {OUTCOMES.map((one) => (
              <option key={one} value={one}>
                {OUTCOME_LABELS[one]}
              </option>
            ))}
          </Select>
          {outcome === "allow" && (
            <Input
              label="At most this many a day"
              name="daily_limit"
              inputMode="numeric"
              placeholder="e.g. 20"
              hint="After that, a person decides. Blank for no limit."
            />
          )}
          {isReviewed && (
            <>
              <Input
                label="Approvers"
                name="approvers"
                placeholder="e.g. lead@example.com, role:admin"
                hint="Emails, groups or roles, with commas."
                autoCapitalize="none"
              />
              <Input
                label="Approvals needed"
                name="approvals"
                inputMode="numeric"
                defaultValue="1"
                hint="Each from a different person."
              />
            </>
          )}
        </div>
        <Input
          label="Reason"
          name="reason"
          placeholder="e.g. Small refunds are routine."
          required
          hint="Reviewers and the agent see this."
        />
      </DraftForm>
    </Dialog>
  );
}
