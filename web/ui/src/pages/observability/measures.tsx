// What is measured of model calls, and how a choice of that is loaded, plotted and listed.
import { ChartColumn } from "lucide-preact";
import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { BarChart } from "../../components/Charts";
import { EmptyCard } from "../../components/Empty";
import { Table } from "../../components/Table";
import { usePolled } from "../../components/usePolled";
import { type Key, t } from "../../i18n";
import { dollars, duration, number, percent } from "../../i18n/format";
import { modelLabel } from "../../state/models";
import { allTokens, type Figures, known, whole } from "./figures";
import { POLL_EVERY, scope } from "./scope";

export type Row = [label: string, Figures];

interface Measure {
  title: Key;
  of: (figures: Figures) => number | null;
  format: (value: number) => string;
  tone?: "danger";
}

const PLOTTED = 8;

const compact = (value: number) => number(value, { notation: "compact" });
const milliseconds = (value: number) => duration(Math.round(value));
const measure = (title: Key, of: Measure["of"], format = whole): Measure => ({ title, of, format });

export const MEASURES = {
  cost: measure("analysis.cost", (one) => one.usd, dollars),
  calls: measure("analysis.calls", (one) => one.calls),
  unpriced: measure("usage.unpriced", (one) => one.unpricedCalls),
  failures: measure("analysis.failures", (one) => one.failures),
  failureRate: { ...measure("analysis.failureRate", (one) => one.failures / one.calls, percent), tone: "danger" },
  tokens: measure("usage.tokens", allTokens, compact),
  input: measure("usage.input", (one) => one.inputTokens, compact),
  cacheRead: measure("usage.cacheRead", (one) => one.cacheReadTokens, compact),
  cacheWrite: measure("usage.cacheWrite", (one) => one.cacheWriteTokens, compact),
  output: measure("usage.output", (one) => one.outputTokens, compact),
  tools: measure("usage.tools", (one) => one.toolCalls),
  firstToken: measure("analysis.firstToken", (one) => one.meanFirstTokenMs, milliseconds),
  speed: measure("analysis.speed", (one) => one.tokensPerSecond),
} satisfies Record<string, Measure>;

export type MeasureName = keyof typeof MEASURES;

export const written = (name: MeasureName, figures: Figures) =>
  known(MEASURES[name].of(figures), MEASURES[name].format);

export function useUsage() {
  const query = scope();
  return usePolled(POLL_EVERY, () => api.get("/observability/usage", { query }), Object.values(query));
}

export const modelRows = ({ models }: Schema["UsageReport"]): Row[] =>
  models.map((one) => [modelLabel({ providerId: one.provider, modelId: one.model }), one]);

export function NoCalls() {
  return <EmptyCard icon={ChartColumn} text={t("analysis.empty")} />;
}

/** A plot for each measure, of the rows in which it is largest. */
export function Largest({ rows, measures }: { rows: Row[]; measures: MeasureName[] }) {
  const points = (of: Measure["of"]) =>
    rows
      .map(([label, figures]) => ({ label, value: of(figures) }))
      .sort((a, b) => (b.value ?? -1) - (a.value ?? -1))
      .slice(0, PLOTTED);
  return (
    <>
      <div class="thirds">
        {measures.map((name) => {
          const { title, of, format, tone }: Measure = MEASURES[name];
          return <BarChart title={t(title)} points={points(of)} format={format} tone={tone} />;
        })}
      </div>
      {rows.length > PLOTTED && <p class="hint">{t("usage.largest", { count: PLOTTED })}</p>}
    </>
  );
}

export function FiguresTable({ title, rows, measures }: { title: string; rows: Row[]; measures: MeasureName[] }) {
  const columns = measures.map((name) => ({
    title: t(MEASURES[name].title),
    numeric: true,
    cell: ([, figures]: Row) => written(name, figures),
  }));
  return <Table label={title} rows={rows} columns={[{ title, cell: ([label]) => label }, ...columns]} />;
}
