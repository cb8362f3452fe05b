import { clsx } from "clsx";
import type { Issue } from "@/lib/core/refusal";

interface Props {
  text: string;
  issues: Issue[];
  /** An answer is on its way that will replace the text. */
  isBusy: boolean;
  onChange(text: string): void;
}

/** A text area with line numbers. It is as tall as its text, so the two never scroll apart. */
export function YamlEditor({ text, issues, isBusy, onChange }: Props) {
  const lines = Array.from({ length: Math.max(10, text.split("\n").length + 1) }, (_none, index) => index + 1);
  const faulty = new Set(issues.map((issue) => issue.line));
  return (
    <div className="max-h-[42dvh] overflow-y-auto rounded-lg border border-line-strong font-mono text-xs/5 focus-within:border-link">
      <div className="flex">
        <div aria-hidden className="select-none border-line border-r bg-sunken py-2 text-right text-muted">
          {lines.map((line) => (
            <div key={line} className={clsx("px-2.5", faulty.has(line) && "bg-bad-soft font-bold text-bad")}>
              {line}
            </div>
          ))}
        </div>
        <textarea
          aria-label="Settings, as YAML"
          aria-invalid={issues.length > 0}
          value={text}
          readOnly={isBusy}
          onChange={(event) => onChange(event.target.value)}
          wrap="off"
          spellCheck={false}
          autoCapitalize="none"
          className="min-w-0 flex-1 resize-none overflow-y-hidden px-3 py-2 outline-none"
        />
      </div>
    </div>
  );
}
