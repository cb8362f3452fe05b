import { plural } from "@/lib/core/text";
import type { Card } from "@/lib/core/view/card";
import { TextButton } from "../ui/button";
import { Panel } from "../ui/panel";
import { Text } from "../ui/text";
import { useMore } from "../ui/use-more";

interface Props {
  card: Card;
  /** Absent where no revision can be made. */
  onPutBack: ((names: string[]) => void) | undefined;
}

/** The rows that a reviewer took out of an earlier revision, which stay out of each later one. */
export function LeftOutRows({ card: { rows }, onPutBack }: Props) {
  const [shown, more] = useMore(rows.leftOut, 10, "rows");
  if (rows.leftOut.length === 0) return null;
  return (
    <Panel
      title="Left out by a reviewer"
      detail={plural(rows.leftOut.length, "row")}
      aside={
        onPutBack && shown.length > 1 && <TextButton onClick={() => onPutBack(rows.leftOut)}>Put all back</TextButton>
      }
    >
      <ul className="divide-y divide-line">
        {shown.map((name) => (
          <li key={name} className="flex items-baseline justify-between gap-3 px-3 py-1.5 font-mono text-xs/6">
            <Text limit={400}>{name}</Text>
            {onPutBack && (
              <TextButton aria-label={`Put back ${name}`} className="shrink-0" onClick={() => onPutBack([name])}>
                Put back
              </TextButton>
            )}
          </li>
        ))}
      </ul>
      {more}
    </Panel>
  );
}
