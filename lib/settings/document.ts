import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import type { JsonPath } from "../core/json/leaves";
import type { Json } from "../core/json/value";
import { formatPath } from "../core/json/value";
import { exactValuesOf } from "../core/json/yaml";
import { LIMITS } from "../core/limits";
import { type Issue, Refusal } from "../core/refusal";
import type { Settings } from "../core/settings/settings";
import { inconsistencies } from "./consistency";
import { settingsSchemaFor } from "./schema";
import { targetProblems } from "./target-schema";
import { toolNameProblems } from "./tool-names";

const MAX_ISSUES = 20;

export const DEFAULT_SETTINGS = `# What happens when no rule matches: require_approval or deny.
default: require_approval

rules: []
`;

/** The same settings, wherever they were saved. */
export function normaliseText(text: string): string {
  return text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}

function refuse(found: Issue[]): Refusal {
  const issues = found.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)).slice(0, MAX_ISSUES);
  const lines = issues.map(({ line, path, message }) => `Line ${line}${path && ` (${path})`}: ${message}`);
  return new Refusal("invalid", lines.join("\n"), { issues });
}

export function parseYaml(text: string) {
  if (text.length > LIMITS.settingsLength) {
    throw new Refusal("too_large", "Settings may be at most 500,000 characters.");
  }
  const lineCounter = new LineCounter();
  const lineAt = (offset = 0) => lineCounter.linePos(offset).line;
  const sameKey = (a: unknown, b: unknown) =>
    isScalar(a) && isScalar(b) && String(a.value).toLowerCase() === String(b.value).toLowerCase();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, uniqueKeys: sameKey });

  const issues: Issue[] = document.errors
    .slice(0, 1)
    .map(({ pos, message }) => ({ path: "", line: lineAt(pos[0]), message: `${message}.${hintFor(text)}` }));
  const unstorable = text.search(/[\0\p{Cs}]/u);
  if (unstorable >= 0) {
    issues.push({ path: "", line: lineAt(unstorable), message: "This is not plain text. Save the file as UTF-8." });
  }
  visit(document, (_key, node) => {
    // YAML takes a leading "!" for a tag and drops it, which would turn a condition round.
    if (isNode(node) && node.tag) {
      issues.push({
        path: "",
        line: lineAt(node.range?.[0]),
        message: 'A value that starts with "!" must be in quotes.',
      });
    }
  });
  if (issues.length > 0) throw refuse(issues);
  return { document, lineOf: (path: JsonPath) => lineAt(offsetOf(document, path)) };
}

/** The parser does not say so when the cause is one that comes from pasting. */
function hintFor(text: string): string {
  if (/: \*/.test(text)) return ' Put a value that starts with * in quotes: "*".';
  if (/^```/m.test(text)) return " Remove the ``` lines around the document.";
  return text.includes("\u00a0") ? " The text holds no-break spaces: replace them with plain ones." : "";
}

/** Where a path's key stands, or else the nearest thing around it that exists. */
function offsetOf(document: Document, path: JsonPath): number | undefined {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === String(path.at(-1)))?.key
    : document.getIn(path, true);
  return isNode(node) ? node.range?.[0] : offsetOf(document, path.slice(0, -1));
}

/** Reads a settings document, or refuses it with the line of each mistake. */
export function readSettings(text: string): Settings {
  const { document, lineOf } = parseYaml(text);
  const values = valuesOf(document);
  const parsed = settingsSchemaFor(values).safeParse(values);
  const problems = parsed.success
    ? [...inconsistencies(parsed.data), ...targetProblems(parsed.data), ...toolNameProblems(parsed.data)]
    : parsed.error.issues;
  if (parsed.success && problems.length === 0) return parsed.data;
  throw refuse(
    problems.map(({ path, message }) => ({ path: formatPath(path), line: lineOf(path as JsonPath), message })),
  );
}

function valuesOf(document: Document): Json {
  let values: Json;
  try {
    values = exactValuesOf(document);
  } catch (error) {
    throw refuse([{ path: "", line: 1, message: `${error instanceof Error ? error.message : error}.` }]);
  }
  // An empty file is more likely a failed copy than a wish to drop every rule.
  if (values === null) {
    throw refuse([{ path: "", line: 1, message: 'The settings are empty. To have no rules, write "rules: []".' }]);
  }
  return values;
}
