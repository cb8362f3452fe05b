import type { ReactNode } from "react";
import ReactDiffViewer, {
  DiffMethod,
  LineNumberPrefix,
  type ReactDiffViewerStylesOverride,
} from "react-diff-viewer-continued";
import { Text } from "../ui/text";
import { useIsBrowser } from "../ui/use-is-browser";
import type { Hunk } from "./hunks";
import { asDrawn } from "./hunks";
import { MarkedWords } from "./marked-words";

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

/** The browser enforces the nonce that the page came with, whatever later responses have brought. */
const pageNonce = () => document.querySelector<HTMLScriptElement>("script[nonce]")?.nonce;

export default function HunkView({ hunk, split }: { hunk: Hunk; split: boolean }) {
  const isBrowser = useIsBrowser();
  if (hunk.isLong) return <LongLine hunk={hunk} />;
  if (!isBrowser) return null;

  // The viewer has one offset for both sides, so the line numbers are drawn here.
  const number = (line: number | undefined, side: LineNumberPrefix | undefined) => (
    <td className="w-10 select-none px-2 text-right align-baseline font-mono text-muted">
      {line ? line + (side === LineNumberPrefix.LEFT ? hunk.beforeOffset : hunk.afterOffset) : null}
    </td>
  );
  return (
    <ReactDiffViewer
      oldValue={hunk.before.map(asDrawn).join("")}
      newValue={hunk.after.map(asDrawn).join("")}
      splitView={split}
      compareMethod={DiffMethod.WORDS_WITH_SPACE}
      renderGutter={({ lineNumber, prefix, additionalLineNumber, additionalPrefix }) =>
        lineNumber ? number(lineNumber, prefix) : number(additionalLineNumber, additionalPrefix)
      }
      showDiffOnly={false}
      hideLineNumbers
      hideSummary
      disableWorker
      nonce={pageNonce()}
      styles={STYLES}
    />
  );
}

function LongLine({
  hunk: {
    before: [before],
    after: [after],
    beforeOffset,
    afterOffset,
  },
}: {
  hunk: Hunk;
}) {
  const line = (number: number, sign: string, className: string, text: ReactNode) => (
    <div className={`flex font-mono text-xs/5 ${className}`}>
      <span className="w-11 shrink-0 select-none px-2 text-right text-muted">{number}</span>
      <span className="w-8.5 shrink-0 select-none text-center">{sign}</span>
      <span className="min-w-0 pr-3">{text}</span>
    </div>
  );
  if (before === after) return line(afterOffset + 1, "", "", <Text limit={2_000}>{after ?? ""}</Text>);
  const words = (side: "before" | "after") => (
    <MarkedWords before={before ?? ""} after={after ?? ""} side={side} limit={2_000} />
  );
  return (
    <>
      {before !== undefined && line(beforeOffset + 1, "-", "bg-bad-soft", words("before"))}
      {after !== undefined && line(afterOffset + 1, "+", "bg-good-soft", words("after"))}
    </>
  );
}
