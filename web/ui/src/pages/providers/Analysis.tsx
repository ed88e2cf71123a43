import { ArrowUpRight } from "lucide-preact";
import { ProblemNote } from "../../components/Callout";
import { Loading } from "../../components/Empty";
import { Link } from "../../components/Link";
import { t } from "../../i18n";
import { Section } from "../../shell/Page";
import { useUsernames } from "../../state/usernames";
import { FiguresTable, Largest, type MeasureName, modelRows, NoCalls, useUsage } from "../observability/measures";
import { ScopeBar } from "../observability/scope";

const BENCHMARKS = "https://artificialanalysis.ai/";
const PLOTTED: MeasureName[] = ["cost", "speed", "failureRate"];
const LISTED: MeasureName[] = ["cost", "calls", "failures", "failureRate", "unpriced", "firstToken", "speed"];

/** How the models compare. What was used, when and by whom, is Observability's. */
export function Analysis() {
  const names = useUsernames();
  const { value, problem } = useUsage();
  const rows = value && modelRows(value);
  return (
    <>
      <Section title={t("analysis.byModel")} hint={t("analysis.overviewHint")}>
        <ScopeBar names={names} />
        <ProblemNote problem={problem} />
        {!rows && !problem && <Loading />}
        {rows?.length === 0 && <NoCalls />}
        {!!rows?.length && (
          <>
            <Largest rows={rows} measures={PLOTTED} />
            <FiguresTable title={t("usage.model")} rows={rows} measures={LISTED} />
          </>
        )}
      </Section>
      <div class="card rows">
        <div class="row wraps">
          <div>
            <strong>{t("usage.title")}</strong>
            <p class="hint">{t("analysis.usageHint")}</p>
          </div>
          <Link class="button" href="/observability">
            {t("analysis.toUsage")}
          </Link>
        </div>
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
