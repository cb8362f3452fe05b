import type { ReactNode } from "react";
import { Panel } from "../ui/panel";
import { Text } from "../ui/text";

export function CommandView({ command, source }: { command: string; source: ReactNode }) {
  return (
    <Panel title="Command" aside={source}>
      <pre dir="ltr" className="flex gap-2 p-3 font-mono text-xs/5">
        <span aria-hidden className="select-none text-muted">
          $
        </span>
        <Text>{command}</Text>
      </pre>
    </Panel>
  );
}
