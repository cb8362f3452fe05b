"use client";

import { Fragment, lazy, type ReactNode, Suspense, useMemo, useState } from "react";
import { plural } from "@/lib/core/text";
import { TextButton } from "../ui/button";
import { Loading } from "../ui/page";
import { Panel, PanelNote } from "../ui/panel";
import { Text } from "../ui/text";
import { useMore } from "../ui/use-more";
import { hunksOf } from "./hunks";

const HunkView = lazy(() => import("./hunk-view"));

interface Props {
  title: string;
  /** Null for a file that does not exist on that side. */
  before: string | null;
  after: string | null;
  source?: ReactNode;
}

export function TextDiff({ title, before, after, source }: Props) {
  const [split, setSplit] = useState(false);
  const [whole, setWhole] = useState(false);
  const { hunks, skippedAtEnd, added, removed, isSmallest } = useMemo(
    () => hunksOf(before ?? "", after ?? "", { whole }),
    [before, after, whole],
  );
  const [shown, more] = useMore(hunks, 4, "parts of this diff");

  const fold = (lines: number) =>
    lines > 0 && (
      <TextButton className="block w-full bg-sunken px-3 py-1 text-left" onClick={() => setWhole(true)}>
        Show {plural(lines, "unchanged line")}
      </TextButton>
    );
  const kind = before === null ? "new file, " : after === null ? "deleted, " : "";
  const layout = (
    <TextButton className="max-md:hidden" onClick={() => setSplit(!split)}>
      {split ? "Unified view" : "Split view"}
    </TextButton>
  );

  return (
    <Panel
      title={<Text limit={300}>{title}</Text>}
      detail={`${kind}${isSmallest ? "" : "at most "}+${added.toLocaleString("en")} −${removed.toLocaleString("en")}`}
      aside={
        <>
          {layout}
          {source}
        </>
      }
    >
      {hunks.length === 0 && (
        <PanelNote>{before === after ? "The text does not change." : "The file is empty."}</PanelNote>
      )}
      <Suspense fallback={<Loading label="Loading the diff" />}>
        {shown.map((hunk) => (
          <Fragment key={`${hunk.beforeOffset} ${hunk.afterOffset}`}>
            {fold(hunk.skipped)}
            <HunkView hunk={hunk} split={split} />
          </Fragment>
        ))}
      </Suspense>
      {more || fold(skippedAtEnd)}
    </Panel>
  );
}
