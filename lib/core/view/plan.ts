import type { Plan } from "../envelope/plan";
import { leavesOf } from "../json/leaves";
import { indentedJson } from "../json/stringify";
import type { JsonObject } from "../json/value";
import { formatPath } from "../json/value";
import { sentenceCase } from "../text";

const KNOWN: Record<string, string[]> = {
  affectedFiles: ["path", "action", "reason"],
  changes: ["file", "location", "currentCode", "proposedChange", "reasoning"],
  risks: ["description", "severity", "mitigation"],
  alternatives: ["description", "tradeoffs"],
};

/** The fields of a plan that its card has no place of their own for, by path. */
export function otherFieldsOf(plan: JsonObject): JsonObject {
  const others = leavesOf(plan).filter(({ path: [section = "", index, field = ""] }) => {
    const known = Object.hasOwn(KNOWN, section) ? KNOWN[section] : undefined;
    return known ? index !== undefined && !known.includes(String(field)) : section !== "summary";
  });
  return Object.fromEntries(others.map(({ path, value }) => [formatPath(path), value]));
}

/** An agent's text stays text: pasted elsewhere, it cannot become a link, an image or HTML. */
function plain(text: string): string {
  return text.replace(/[\\`*_[\]<>#|&~]/g, "\\$&").replace(/\s*\n\s*/g, " ");
}

function fenced(code: string): string {
  const fence = "`".repeat((code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3));
  return `${fence}\n${code}\n${fence}`;
}

export function planAsMarkdown(
  { summary, affectedFiles = [], changes = [], risks = [], alternatives = [] }: Plan,
  others: JsonObject,
): string {
  const noted = (label: string, text: string | undefined) => (text ? `${label}${plain(text)}` : "");
  const section = (title: string, items: string[], between = "\n") =>
    items.length > 0 ? `## ${title}\n\n${items.join(between)}` : "";
  const blocks = (...parts: (string | undefined)[]) => parts.filter(Boolean).join("\n\n");
  const text = blocks(
    `# ${plain(summary)}`,
    section(
      "Files",
      affectedFiles.map(({ path, action, reason }) => `- ${sentenceCase(action)} ${plain(path)}${noted(": ", reason)}`),
    ),
    section(
      "Changes",
      changes.map(({ file = "Change", location, currentCode, proposedChange, reasoning }) =>
        blocks(
          `### ${plain(file)}${noted(", ", location)}`,
          currentCode && fenced(currentCode),
          proposedChange.includes("\n")
            ? `Proposed:\n\n${fenced(proposedChange)}`
            : noted("Proposed: ", proposedChange),
          noted("Why: ", reasoning),
        ),
      ),
      "\n\n",
    ),
    section(
      "Risks",
      risks.map(
        ({ description, severity, mitigation }) =>
          `- ${plain(description)}${noted(". Severity: ", severity)}${noted(". Mitigation: ", mitigation)}`,
      ),
    ),
    section(
      "Alternatives",
      alternatives.map(({ description, tradeoffs }) => `- ${plain(description)}${noted(": ", tradeoffs)}`),
    ),
    Object.keys(others).length > 0 ? `## Other fields\n\n${fenced(indentedJson(others))}` : "",
  );
  return `${text}\n`;
}
