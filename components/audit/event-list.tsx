import type { AuditEvent } from "@/lib/core/event";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { describeEvent } from "./describe-event";

/** What happened to one proposal, oldest first. */
export function EventList({ events }: { events: AuditEvent[] }) {
  return (
    <ol className="grid grid-cols-1 gap-2 px-3 py-2.5">
      {events.map((event) => {
        const { who, what, where, words } = describeEvent(event);
        return (
          <li key={event.seq}>
            <p className="flex items-baseline justify-between gap-4">
              <span className="wrap-anywhere">
                <span className="font-medium">{who}</span> {what} <span className="text-muted">{where}</span>
              </span>
              <span className="text-muted text-xs">
                <Time at={event.at} as="ago" />
              </span>
            </p>
            {words && (
              <p className="mt-1 border-line-strong border-l-2 pl-2.5 text-muted">
                <Text limit={2_000}>{words}</Text>
              </p>
            )}
          </li>
        );
      })}
    </ol>
  );
}
