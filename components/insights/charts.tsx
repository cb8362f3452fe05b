import type { Figures } from "@/lib/core/view/insights";
import type { Insights } from "@/lib/reports/insights";
import { Panel } from "../ui/panel";
import type { Series } from "./labels";
import { asCount, OUTCOME_SERIES } from "./labels";

const WIDTH = 600;
const HEIGHT = 100;

type Day = Insights["daily"][number];

const dayLabel = (day: string) =>
  new Date(day).toLocaleDateString("en", { month: "short", day: "numeric", timeZone: "UTC" });

/** Each part's start and length along a bar. */
function stack(series: Series[], figures: Figures) {
  let end = 0;
  return series.map(({ label, fill, of }) => {
    const [start, length] = [end, of(figures)];
    end += length;
    return { label, fill, start, length };
  });
}

const totalOf = (series: Series[], figures: Figures) => series.reduce((sum, { of }) => sum + of(figures), 0);

interface Props {
  title: string;
  days: Day[];
  series: Series[];
  format?(value: number): string;
  /** For series whose parts do not add up, as a median and a percentile do not. */
  describe?(day: Day): string;
}

/** Stacked bars by day. The same numbers are in each bar's tooltip, and in a list for screen readers. */
export function DailyChart({ title, days, series, format = asCount, describe }: Props) {
  const highest = Math.max(...days.map((day) => totalOf(series, day)));
  const step = WIDTH / days.length;
  const wordsFor = (day: Day) =>
    `${dayLabel(day.day)}: ${describe?.(day) ?? series.map(({ label, of }) => `${format(of(day))} ${label.toLowerCase()}`).join(", ")}`;
  const busy = days.filter((day) => totalOf(series, day) > 0);

  return (
    <Panel title={title} level={2}>
      <div className="grid grid-cols-1 gap-1 p-3 text-muted text-xs">
        <p>{highest > 0 ? format(highest) : "Nothing in this period"}</p>
        <svg
          aria-hidden="true"
          viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
          preserveAspectRatio="none"
          className="h-32 w-full border-line-strong border-t border-b [border-top-style:dotted]"
        >
          {days.map((day, index) => (
            <g key={day.day}>
              <title>{wordsFor(day)}</title>
              {stack(series, day).map(({ label, fill, start, length }) =>
                length > 0 ? (
                  <rect
                    key={label}
                    x={(index + 0.12) * step}
                    width={0.76 * step}
                    y={HEIGHT * (1 - (start + length) / highest)}
                    height={(HEIGHT * length) / highest}
                    className={fill}
                  />
                ) : null,
              )}
            </g>
          ))}
        </svg>
        <p className="flex justify-between">
          <span>{dayLabel(days[0]?.day ?? "")}</span>
          <span>Today</span>
        </p>
        <ul className="sr-only">
          {busy.map((day) => (
            <li key={day.day}>{wordsFor(day)}</li>
          ))}
        </ul>
        <Legend series={series} />
      </div>
    </Panel>
  );
}

function Legend({ series }: { series: Series[] }) {
  return (
    <p className="flex flex-wrap gap-x-3 gap-y-1">
      {series.map(({ label, fill }) => (
        <span key={label} className="flex items-center gap-1.5">
          <svg aria-hidden="true" className="size-2.5">
            <rect width="100%" height="100%" rx="2" className={fill} />
          </svg>
          {label}
        </span>
      ))}
    </p>
  );
}

export function OutcomeBar({ figures }: { figures: Figures }) {
  const parts = stack(OUTCOME_SERIES, figures).filter(({ length }) => length > 0);
  const words =
    parts.map(({ label, length }) => `${asCount(length)} ${label.toLowerCase()}`).join(", ") || "None decided";
  return (
    <svg
      role="img"
      viewBox={`0 0 ${totalOf(OUTCOME_SERIES, figures) || 1} 1`}
      preserveAspectRatio="none"
      className="h-2.5 w-24 rounded-sm bg-hover"
    >
      <title>{words}</title>
      {parts.map(({ label, fill, start, length }) => (
        <rect key={label} x={start} width={length} height={1} className={fill} />
      ))}
    </svg>
  );
}
