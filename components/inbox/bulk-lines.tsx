import type { ReactNode } from "react";
import { Panel } from "../ui/panel";
import { Marked, Text } from "../ui/text";
import { useMore } from "../ui/use-more";

export interface Line {
  id: number;
  title: string;
  note?: string | null;
}

export function Lines({ title, lines }: { title: string; lines: Line[] }) {
  const [shown, more] = useMore(lines, 5, "proposals");
  if (lines.length === 0) return null;
  return (
    <Panel title={<Text limit={200}>{title}</Text>} detail={lines.length.toLocaleString("en")}>
      <ul className="divide-y divide-line">
        {shown.map((line) => (
          <li key={line.id} className="wrap-anywhere px-3 py-1.5">
            <span className="line-clamp-2">
              <span className="text-muted tabular-nums">#{line.id}</span> <Marked>{line.title}</Marked>
            </span>
            {line.note && <span className="block text-muted text-xs">{line.note}</span>}
          </li>
        ))}
      </ul>
      {more}
    </Panel>
  );
}

export function PanelStack({ children }: { children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a long list must scroll by keyboard
    <div tabIndex={0} className="grid max-h-[55dvh] auto-rows-max grid-cols-1 gap-3 overflow-y-auto">
      {children}
    </div>
  );
}
