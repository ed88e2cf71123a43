import { useState } from "preact/hooks";
import type { Schema } from "../../api/types";
import { ProblemNote } from "../../components/Callout";
import { ColumnChart } from "../../components/Charts";
import { Disclosure } from "../../components/Disclosure";
import { Loading } from "../../components/Empty";
import { Totals } from "../../components/Facts";
import { Choice } from "../../components/Form";
import { t } from "../../i18n";
import { day, number } from "../../i18n/format";
import { Section } from "../../shell/Page";
import { providerName } from "../../state/models";
import { isAdmin } from "../../state/session";
import { type Usernames, useUsernames } from "../../state/usernames";
import { daily, type Figures, purposeName } from "./figures";
import {
  FiguresTable,
  Largest,
  type MeasureName,
  MEASURES,
  modelRows,
  NoCalls,
  type Row,
  useUsage,
  written,
} from "./measures";
import { scope, ScopeBar } from "./scope";

type Report = Schema["UsageReport"];
type Facet = "model" | "provider" | "purpose" | "user";

const PLOTTED: MeasureName[] = ["cost", "tokens", "calls"];
const TOTALLED: MeasureName[] = [...PLOTTED, "failureRate", "firstToken"];
const LISTED: MeasureName[] = [
  "cost",
  "calls",
  "unpriced",
  "failures",
  "input",
  "cacheRead",
  "cacheWrite",
  "output",
  "tools",
];

export function Usage() {
  const names = useUsernames();
  const { value, problem } = useUsage();
  return (
    <>
      <Section title={t("analysis.overview")} hint={t(isAdmin.value ? "analysis.overviewHint" : "usage.ownHint")}>
        <ScopeBar names={names} />
        <ProblemNote problem={problem} />
        {!value ? !problem && <Loading /> : value.total ? <Overview total={value.total} /> : <NoCalls />}
      </Section>
      {value?.total && (
        <>
          <ByDay days={value.days} />
          <Breakdown report={value} names={names} />
        </>
      )}
    </>
  );
}

function Overview({ total }: { total: Figures }) {
  return (
    <>
      <Totals of={TOTALLED.map((name) => [t(MEASURES[name].title), written(name, total)])} />
      {total.unpricedCalls > 0 && <p class="hint">{t("analysis.unpriced", { count: number(total.unpricedCalls) })}</p>}
    </>
  );
}

function ByDay({ days }: Pick<Report, "days">) {
  const rows = days.toReversed().map((one): Row => [day(one.day), one]);
  return (
    <Section title={t("analysis.byDay")}>
      <div class="thirds">
        {PLOTTED.map((name) => {
          const { title, of, format } = MEASURES[name];
          return <ColumnChart title={t(title)} points={daily(days, scope().days, of)} format={format} />;
        })}
      </div>
      <Disclosure class="as-table" summary={t("analysis.asTable")}>
        <FiguresTable title={t("analysis.day")} rows={rows} measures={LISTED} />
      </Disclosure>
    </Section>
  );
}

function Breakdown({ report, names }: { report: Report; names: Usernames }) {
  const [chosen, choose] = useState<Facet>("model");
  const facets: Record<Facet, Row[]> = {
    model: modelRows(report),
    provider: report.providers.map((one) => [providerName(one.name), one]),
    purpose: report.purposes.map((one) => [purposeName(one.name), one]),
    user: report.users.map((one) => [names.get(one.name) ?? "…", one]),
  };
  const offered = (Object.keys(facets) as Facet[]).filter((facet) => facets[facet].length);
  const facet = offered.includes(chosen) ? chosen : "model";
  return (
    <Section title={t("usage.breakdown")}>
      <div class="watch-bar">
        <Choice
          label={t("usage.breakdown")}
          value={facet}
          options={offered.map((one) => [one, t(`usage.${one}`)])}
          onChange={choose}
        />
      </div>
      <Largest rows={facets[facet]} measures={PLOTTED} />
      <FiguresTable title={t(`usage.${facet}`)} rows={facets[facet]} measures={LISTED} />
    </Section>
  );
}
