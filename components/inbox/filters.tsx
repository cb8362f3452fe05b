import { useQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { ChevronDown, ListTree } from "lucide-react";
import { STATUSES } from "@/lib/core/lifecycle/status";
import { sentenceCase } from "@/lib/core/text";
import { spellOutHidden } from "@/lib/core/view/hidden-characters";
import type { Sort } from "@/lib/core/view/list";
import { SORTS } from "@/lib/core/view/list";
import { statusLabel } from "../card/badges";
import { overviewQuery } from "../data/queries";
import { useCommands } from "../shell/commands";
import { ignoreLetters } from "../shell/use-shortcut";
import { useWorkspace } from "../shell/workspace-context";
import type { CurrentPlace } from "./use-place";

const SORT_LABELS: Record<Sort, string> = {
  newest: "Newest",
  oldest: "Oldest",
  expiry: "Expiring first",
  risk: "Riskiest",
  priority: "By priority",
};

const CHIP = "h-7 cursor-pointer rounded-md border px-2 text-xs max-md:h-9";
const chipClass = (isSet: boolean) =>
  clsx(CHIP, isSet ? "border-accent bg-selected font-medium" : "border-line-strong bg-surface hover:bg-sunken");

function Chip({
  label,
  value,
  options,
  onChange,
}: {
  label: string;
  value: string;
  options: [string, string][];
  onChange(value: string): void;
}) {
  return (
    <span className="relative flex max-w-full">
      <select
        aria-label={label}
        value={value}
        onKeyDown={ignoreLetters}
        onChange={(event) => onChange(event.target.value)}
        className={clsx(chipClass(value !== ""), "field-sizing-content max-w-40 appearance-none truncate pr-5.5")}
      >
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
      <ChevronDown size={12} className="pointer-events-none absolute top-1/2 right-1.5 -translate-y-1/2 text-muted" />
    </span>
  );
}

function DayInput({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string | undefined;
  onChange(value: string): void;
}) {
  return (
    <input
      type="date"
      aria-label={label}
      title={label}
      max="9999-12-31"
      // Not controlled: the address follows a moment late, and would undo the digits typed meanwhile.
      ref={(input) => {
        if (input && input !== document.activeElement) input.value = value ?? "";
      }}
      onChange={(event) => onChange(event.target.value)}
      className="w-25 bg-transparent outline-none"
    />
  );
}

function HistoryFilters({ place: { status = "", from, to, replace } }: { place: CurrentPlace }) {
  return (
    <div className="flex basis-full flex-wrap gap-1.5">
      <Chip
        label="Filter by status"
        value={status}
        options={[
          ["", status ? "Any status" : "Status"],
          ...STATUSES.map((one): [string, string] => [one, statusLabel(one)]),
        ]}
        onChange={(chosen) => replace({ status: chosen })}
      />
      <span className={clsx(chipClass(Boolean(from || to)), "flex items-center gap-1.5")}>
        <DayInput label="From" value={from} onChange={(day) => replace({ from: day })} />–
        <DayInput label="To" value={to} onChange={(day) => replace({ to: day })} />
      </span>
    </div>
  );
}

export function Filters({ place }: { place: CurrentPlace }) {
  const { data: overview } = useQuery(overviewQuery(useWorkspace().slug));

  const toggleGroups = () => place.replace({ group: place.group ? "" : "agent" });
  useCommands([
    ...SORTS.map((sort) => ({
      label: `Sort: ${SORT_LABELS[sort]}`,
      run: () => place.replace({ sort: sort === "newest" ? "" : sort }),
    })),
    { label: place.group ? "Stop grouping" : "Group by agent and operation", key: "g", run: toggleGroups },
  ]);

  return (
    <div className="flex flex-wrap gap-1.5">
      {(["risk", "agent", "target"] as const).map((facet) => {
        const value = place[facet] ?? "";
        const values = [...new Set([...(overview?.facets[facet] ?? []), value])].filter(Boolean);
        return (
          <Chip
            key={facet}
            label={`Filter by ${facet}`}
            value={value}
            options={[
              ["", value ? `Any ${facet}` : sentenceCase(facet)],
              ...values.map((one): [string, string] => [one, spellOutHidden(one)]),
            ]}
            onChange={(chosen) => place.replace({ [facet]: chosen })}
          />
        );
      })}
      {!place.q && (
        <Chip
          label="Sort"
          value={place.sort ?? ""}
          options={SORTS.map((sort) => [sort === "newest" ? "" : sort, SORT_LABELS[sort]])}
          onChange={(sort) => place.replace({ sort })}
        />
      )}
      <button
        type="button"
        aria-pressed={Boolean(place.group)}
        aria-label="Group by agent and operation"
        title="Group by agent and operation"
        onClick={toggleGroups}
        className={chipClass(Boolean(place.group))}
      >
        <ListTree size={14} />
      </button>
      {(place.view === "history" || place.status || place.from || place.to) && <HistoryFilters place={place} />}
    </div>
  );
}
