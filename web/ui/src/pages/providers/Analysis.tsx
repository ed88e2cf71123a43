import { ArrowUpRight, ChartColumn } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { ProblemNote } from "../../components/Callout";
import { BarChart, ColumnChart } from "../../components/Charts";
import { Disclosure } from "../../components/Disclosure";
import { Empty, Loading } from "../../components/Empty";
import { Totals } from "../../components/Facts";
import { Choice } from "../../components/Form";
import { useLoaded } from "../../components/hooks";
import { Table } from "../../components/Table";
import { t } from "../../i18n";
import { day, dollars, duration, number, percent } from "../../i18n/format";
import { Section } from "../../shell/Page";
import { modelLabel } from "../../state/models";
import { daily, known, promptTokens, whole } from "../observability/figures";

type ModelFigures = Schema["ModelFigures"];
type DayFigures = Schema["DayFigures"];

const BENCHMARKS = "https://artificialanalysis.ai/";
const RANGES = ["7", "30", "90"];
const PLOTTED_MODELS = 8;

const labelOf = ({ provider, model }: ModelFigures) => modelLabel({ providerId: provider, modelId: model });

export function Analysis() {
  const [range, setRange] = useState("30");
  const days = Number(range);
  const { value, problem } = useLoaded(() => api.get("/model/analysis", { query: { days } }), [days]);
  return (
    <>
      <Section
        title={t("analysis.overview")}
        hint={t("analysis.overviewHint")}
        actions={
          <Choice
            label={t("analysis.range")}
            value={range}
            options={RANGES.map((count) => [count, t("analysis.days", { count })])}
            onChange={setRange}
          />
        }
      >
        <ProblemNote problem={problem} />
        {!value ? (
          !problem && <Loading />
        ) : value.models.length ? (
          <Overview models={value.models} />
        ) : (
          <div class="card">
            <Empty icon={ChartColumn} text={t("analysis.empty")} />
          </div>
        )}
      </Section>
      {!!value?.models.length && (
        <>
          <ByDay figures={value.days} count={days} />
          <ByModel models={value.models} />
        </>
      )}
      <div class="card rows">
        <div class="row wraps">
          <div>
            <strong>{t("analysis.benchmarks")}</strong>
            <p class="hint">{t("analysis.benchmarksHint")}</p>
          </div>
          <a class="button" href={BENCHMARKS} target="_blank" rel="noreferrer">
            Artificial Analysis
            <ArrowUpRight />
          </a>
        </div>
      </div>
    </>
  );
}

function Overview({ models }: { models: ModelFigures[] }) {
  const sum = (of: (model: ModelFigures) => number | null) =>
    models.reduce((total, model) => total + (of(model) ?? 0), 0);
  const [calls, unpriced] = [sum(({ calls }) => calls), sum(({ unpricedCalls }) => unpricedCalls)];
  const totals: [string, string][] = [
    [t("analysis.cost"), models.some(({ usd }) => usd !== null) ? dollars(sum(({ usd }) => usd)) : "–"],
    [t("analysis.calls"), number(calls)],
    [t("analysis.failureRate"), percent(sum(({ failures }) => failures) / calls)],
  ];
  return (
    <>
      <Totals of={totals} />
      {unpriced > 0 && <p class="hint">{t("analysis.unpriced", { count: number(unpriced) })}</p>}
    </>
  );
}

function ByDay({ figures, count }: { figures: DayFigures[]; count: number }) {
  const points = (key: "usd" | "calls" | "failures") => daily(figures, count, (one) => one[key]);
  return (
    <Section title={t("analysis.byDay")}>
      <div class="thirds">
        <ColumnChart title={t("analysis.cost")} points={points("usd")} format={dollars} />
        <ColumnChart title={t("analysis.calls")} points={points("calls")} format={whole} />
        <ColumnChart title={t("analysis.failures")} points={points("failures")} format={whole} tone="danger" />
      </div>
      <Disclosure class="as-table" summary={t("analysis.asTable")}>
        <Table
          label={t("analysis.byDay")}
          rows={figures.toReversed()}
          columns={[
            { title: t("analysis.day"), cell: (one) => day(one.day) },
            { title: t("analysis.cost"), numeric: true, cell: ({ usd }) => known(usd, dollars) },
            { title: t("analysis.calls"), numeric: true, cell: ({ calls }) => whole(calls) },
            { title: t("analysis.failures"), numeric: true, cell: ({ failures }) => whole(failures) },
          ]}
        />
      </Disclosure>
    </Section>
  );
}

function ByModel({ models }: { models: ModelFigures[] }) {
  const points = (of: (model: ModelFigures) => number | null) =>
    models.slice(0, PLOTTED_MODELS).map((model) => ({ label: labelOf(model), value: of(model) }));
  const column = (title: string, key: Exclude<keyof ModelFigures, "provider" | "model">, format = whole) => ({
    title,
    numeric: true,
    cell: (model: ModelFigures) => known(model[key], format),
  });
  const hint = models.length > PLOTTED_MODELS ? t("analysis.mostUsed", { count: PLOTTED_MODELS }) : undefined;
  return (
    <Section title={t("analysis.byModel")} hint={hint}>
      <div class="thirds">
        <BarChart title={t("analysis.cost")} points={points(({ usd }) => usd)} format={dollars} />
        <BarChart title={t("analysis.speed")} points={points((model) => model.tokensPerSecond)} format={whole} />
        <BarChart
          title={t("analysis.failureRate")}
          points={points(({ failures, calls }) => failures / calls)}
          format={percent}
          tone="danger"
        />
      </div>
      <Table
        label={t("analysis.byModel")}
        rows={models}
        columns={[
          { title: t("picker.label"), cell: labelOf },
          column(t("analysis.cost"), "usd", dollars),
          column(t("analysis.calls"), "calls"),
          column(t("analysis.failures"), "failures"),
          { title: t("analysis.tokensIn"), numeric: true, cell: (model) => known(promptTokens(model)) },
          column(t("analysis.tokensOut"), "outputTokens"),
          column(t("analysis.firstToken"), "meanFirstTokenMs", (ms) => duration(Math.round(ms))),
          column(t("analysis.speedShort"), "tokensPerSecond"),
        ]}
      />
    </Section>
  );
}
