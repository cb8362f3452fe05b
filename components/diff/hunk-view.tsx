import ReactDiffViewer, {
  DiffMethod,
  LineNumberPrefix,
  type ReactDiffViewerStylesOverride,
} from "react-diff-viewer-continued";
import { spellOutHidden } from "@/lib/core/view/hidden-characters";
import { useWorkspace } from "../shell/workspace-context";
import { Text } from "../ui/text";
import type { Hunk } from "./hunks";

/** A hunk with a longer line is shown as two folded texts: a word diff of it would freeze the page. */
const LONGEST_LINE = 8_000;

const token = (name: string) => `var(--color-${name})`;

/** The theme's tokens already follow light and dark. */
const STYLES: ReactDiffViewerStylesOverride = {
  variables: {
    light: {
      diffViewerBackground: token("surface"),
      diffViewerColor: token("ink"),
      addedBackground: token("good-soft"),
      addedColor: token("ink"),
      removedBackground: token("bad-soft"),
      removedColor: token("ink"),
      wordAddedBackground: token("good-mark"),
      wordRemovedBackground: token("bad-mark"),
      emptyLineBackground: token("surface"),
    },
  },
  diffContainer: {
    minWidth: 0,
    fontSize: "0.75rem",
    tableLayout: "auto",
    pre: { lineHeight: "1.25rem", fontFamily: "var(--font-mono)" },
  },
  contentText: { fontFamily: "var(--font-mono)", overflowWrap: "anywhere", lineBreak: "auto", textDecoration: "none" },
  wordDiff: { padding: 0, display: "inline", textDecoration: "none" },
};

/** The viewer takes plain text, so what it would hide is spelt out first. */
function visible(lines: string[]): string {
  return lines
    .map((line) => (line.endsWith("\n") ? spellOutHidden(line) : `${spellOutHidden(line)}⟦no newline⟧\n`))
    .join("");
}

export default function HunkView({ hunk, split }: { hunk: Hunk; split: boolean }) {
  const { nonce } = useWorkspace();
  if ([...hunk.before, ...hunk.after].some((line) => line.length > LONGEST_LINE)) return <LongLines hunk={hunk} />;

  // The viewer has one offset for both sides, so the line numbers are drawn here.
  const number = (line: number | undefined, side: LineNumberPrefix | undefined) => (
    <td className="w-10 select-none px-2 text-right align-baseline font-mono text-muted">
      {line ? line + (side === LineNumberPrefix.LEFT ? hunk.beforeOffset : hunk.afterOffset) : null}
    </td>
  );
  return (
    <ReactDiffViewer
      oldValue={visible(hunk.before)}
      newValue={visible(hunk.after)}
      splitView={split}
      compareMethod={DiffMethod.WORDS_WITH_SPACE}
      renderGutter={({ lineNumber, prefix, additionalLineNumber, additionalPrefix }) =>
        lineNumber ? number(lineNumber, prefix) : number(additionalLineNumber, additionalPrefix)
      }
      showDiffOnly={false}
      hideLineNumbers
      hideSummary
      disableWorker
      nonce={nonce}
      styles={STYLES}
    />
  );
}

function LongLines({ hunk }: { hunk: Hunk }) {
  const side = (label: string, lines: string[], offset: number, className: string) =>
    lines.length > 0 && (
      <div className={`px-3 py-2 font-mono text-xs/5 ${className}`}>
        <p className="font-medium font-sans">{`${label}, from line ${offset + 1}`}</p>
        <Text limit={2_000}>{lines.join("")}</Text>
      </div>
    );
  return (
    <>
      {side("Before", hunk.before, hunk.beforeOffset, "bg-bad-soft")}
      {side("After", hunk.after, hunk.afterOffset, "bg-good-soft")}
    </>
  );
}
