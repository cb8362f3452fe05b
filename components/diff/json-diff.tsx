import { type ReactNode, useMemo } from "react";
import { type Difference, differences, pathText } from "@/lib/core/json/leaves";
import type { Json } from "@/lib/core/json/value";
import { plural } from "@/lib/core/text";
import { Panel, PanelNote } from "../ui/panel";
import { Text } from "../ui/text";
import { useMore } from "../ui/use-more";
import { FieldList, FieldRow } from "./fields";
import { TextDiff } from "./text-diff";
import { ValueChange } from "./value";

interface Props {
  title: string;
  before: Json | undefined;
  after: Json | undefined;
  source?: ReactNode;
}

export function JsonDiff({ title, before, after, source }: Props) {
  const found = useMemo(() => differences(before, after), [before, after]);
  const [shown, more] = useMore(found, 50, "changes");
  return (
    <Panel title={<Text limit={300}>{title}</Text>} detail={plural(found.length, "change")} aside={source}>
      {found.length === 0 ? (
        <PanelNote>Nothing differs.</PanelNote>
      ) : (
        <FieldList>
          {shown.map((difference) => (
            <DifferenceRow key={pathText(difference.path)} {...difference} />
          ))}
        </FieldList>
      )}
      {more}
    </Panel>
  );
}

function DifferenceRow({ path, before, after }: Difference) {
  const isProse = typeof before === "string" && typeof after === "string" && (before + after).includes("\n");
  return (
    <FieldRow label={pathText(path) || "The whole value"} isCode>
      {isProse ? (
        <div className="font-sans text-sm">
          <TextDiff title="Text" before={before} after={after} />
        </div>
      ) : (
        <ValueChange before={before} after={after} />
      )}
    </FieldRow>
  );
}
