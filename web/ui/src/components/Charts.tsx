// Small plots. Each is one image to a screen reader, so it needs a table of the same figures beside it.
import type { ComponentChildren } from "preact";
import { t } from "../i18n";

interface Point {
  label: string;
  /** Null is unknown, which is not the same as nothing. */
  value: number | null;
}

interface Props {
  title: string;
  points: Point[];
  format: (value: number) => string;
  tone?: "danger";
}

const largest = (points: Point[]) => Math.max(0, ...points.map(({ value }) => value ?? 0));
// A value that is there never shrinks out of sight.
const share = (value: number | null, top: number) => (value ? Math.max((100 * value) / top, 1.5) : 0);
const shown = ({ value }: Point, format: Props["format"]) => (value === null ? "–" : format(value));

function Figure({
  title,
  points,
  format,
  tone,
  class: kind,
  children,
}: Props & { class: string; children: ComponentChildren }) {
  const top = largest(points);
  const peak = points.find(({ value }) => top && value === top);
  const summary = peak ? t("chart.highest", { label: peak.label, value: format(top) }) : t("chart.nothing");
  return (
    <figure class={`card chart ${tone ?? ""}`}>
      <figcaption>{title}</figcaption>
      <div class={kind} role="img" aria-label={`${title}. ${summary}`}>
        {children}
      </div>
    </figure>
  );
}

/** A column for each step in time. */
export function ColumnChart(props: Props) {
  const { points, format } = props;
  const top = largest(points);
  return (
    <Figure class="columns" {...props}>
      <span class="hint">{top ? format(top) : t("chart.nothing")}</span>
      <svg viewBox={`0 0 ${points.length} 100`} preserveAspectRatio="none">
        <path class="grid" d={`M0 0H${points.length}M0 50H${points.length}M0 100H${points.length}`} />
        {points.map((point, index) => (
          <g>
            <title>{`${point.label}: ${shown(point, format)}`}</title>
            <rect class="slot" x={index} width={1} height={100} />
            <rect
              class="mark"
              x={index + 0.15}
              y={100 - share(point.value, top)}
              width={0.7}
              height={share(point.value, top)}
            />
          </g>
        ))}
      </svg>
      <span class="hint">{points[0]?.label}</span>
      <span class="hint align-right">{points.at(-1)?.label}</span>
    </Figure>
  );
}

/** A bar for each of a few things. */
export function BarChart(props: Props) {
  const top = largest(props.points);
  return (
    <Figure class="bars" {...props}>
      {props.points.map((point) => (
        <div>
          <span class="truncate">{point.label}</span>
          <span>{shown(point, props.format)}</span>
          <svg>
            <rect class="track" width="100%" height="100%" rx={3} />
            <rect class="mark" width={`${share(point.value, top)}%`} height="100%" rx={3} />
          </svg>
        </div>
      ))}
    </Figure>
  );
}
