import { sameJson } from "@/lib/core/json/stringify";
import type { JsonObject } from "@/lib/core/json/value";
import type { ChangeComparison } from "@/lib/core/view/compare-changes";
import { FieldList, FieldRow } from "../diff/fields";
import { JsonDiff } from "../diff/json-diff";
import { Panel } from "../ui/panel";
import { Text } from "../ui/text";

const WORDS = { added: "Added", removed: "Removed", altered: "Different" } as const;

interface Props {
  title: string;
  before: JsonObject;
  after: JsonObject;
  /** How what the server read has changed. That can happen with the envelope the same. */
  changes: ChangeComparison | null;
}

export function RevisionDiff({ title, before, after, changes }: Props) {
  const isSameEnvelope = sameJson(before, after);
  return (
    <>
      {changes && (
        <Panel title={title} detail="in what it would write">
          <FieldList>
            {(["added", "removed", "altered"] as const).map((way) => {
              const { count, names } = changes[way];
              const more = count > names.length ? `; and ${(count - names.length).toLocaleString("en")} more` : "";
              return (
                count > 0 && (
                  <FieldRow key={way} label={`${WORDS[way]}: ${count.toLocaleString("en")}`}>
                    <Text limit={1_000}>{names.join("; ") + more}</Text>
                  </FieldRow>
                )
              );
            })}
          </FieldList>
        </Panel>
      )}
      {!(changes && isSameEnvelope) && <JsonDiff title={title} before={before} after={after} />}
    </>
  );
}
