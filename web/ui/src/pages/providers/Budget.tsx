import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { Badge, type Tone } from "../../components/Badge";
import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Pending } from "../../components/Empty";
import { Field, Form } from "../../components/Form";
import { useAction, useLoaded } from "../../components/hooks";
import { useEdits } from "../../components/useEdits";
import { t } from "../../i18n";
import { dollars, percent } from "../../i18n/format";
import { Section } from "../../shell/Page";
import { directory } from "../../state/models";
import { confirmWith } from "../../state/toasts";

type Standing = Schema["Standing"];

const TONES: Record<Standing["level"], Tone> = { ok: "success", warn: "warning", downgrade: "warning", stop: "danger" };
// Only for drawing: the daemon says which has been reached.
const THRESHOLDS = [
  ["warn", 0.8],
  ["downgrade", 1],
  ["stop", 1.2],
] as const;
const SCALE_END = 1.2;

export function Budget() {
  const { value, problem, reload } = useLoaded(() => api.get("/routing/budget"), [directory.value]);
  if (!value) return <Pending problem={problem} />;
  return (
    <>
      <Section title={t("budget.spending")} hint={t("budget.spendingHint")}>
        <ProblemNote problem={problem} />
        <ul class="thirds">
          {value.periods.map((standing) => (
            <Period key={standing.period} {...standing} />
          ))}
        </ul>
      </Section>
      <Section title={t("budget.limits")} hint={t("budget.limitsHint")}>
        <Limits periods={value.periods} onSaved={reload} />
      </Section>
      <Section title={t("budget.thresholds")} hint={t("budget.thresholdsHint")}>
        <ul class="card rows">
          {THRESHOLDS.map(([level, share]) => (
            <li key={level} class="row">
              <div>
                <strong>{t(`budgetLevel.${level}`)}</strong>
                <p class="hint">{t(`budgetEffect.${level}`)}</p>
              </div>
              <Badge tone={TONES[level]}>{percent(share)}</Badge>
            </li>
          ))}
        </ul>
      </Section>
    </>
  );
}

function Period({ period, spent, limit, level }: Standing) {
  // A limit of nothing is used up from the start.
  const share = limit === null ? 0 : limit ? spent / limit : SCALE_END;
  const along = (share: number) => `${(100 * Math.min(share, SCALE_END)) / SCALE_END}%`;
  const text =
    limit === null ? t("provider.noLimit") : t("budget.used", { share: percent(share), limit: dollars(limit) });
  return (
    <li class={`card chart period ${TONES[level]}`}>
      <div class="title-line">
        <span class="caption spacer">{t(`period.${period}`)}</span>
        {limit !== null && <Badge tone={TONES[level]}>{t(`budgetLevel.${level}`)}</Badge>}
      </div>
      <p class="amount">{dollars(spent)}</p>
      <svg aria-hidden>
        <rect class="track" width="100%" height="100%" rx={3} />
        <rect class="mark" width={along(share)} height="100%" rx={3} />
        {limit !== null &&
          THRESHOLDS.slice(0, -1).map(([, at]) => <rect class="notch" x={along(at)} width={2} height="100%" />)}
      </svg>
      <p class="hint">{text}</p>
    </li>
  );
}

function Limits({ periods, onSaved }: { periods: Standing[]; onSaved: () => Promise<void> }) {
  const { edited, setEdited, saved } = useEdits<Partial<Record<Standing["period"], string>>>();
  const { busy, problem, run } = useAction();
  const typed = ({ period, limit }: Standing) => edited?.[period] ?? String(limit ?? "");

  async function save() {
    const body: Schema["BudgetLimits"] = { daily: null, weekly: null, monthly: null };
    for (const standing of periods) if (typed(standing)) body[standing.period] = Number(typed(standing));
    await api.put("/routing/budget", { body });
    await onSaved();
    saved();
    confirmWith(t("budget.saved"));
  }

  return (
    <Form class="card padded" onSubmit={() => run(save)}>
      <div class="thirds">
        {periods.map((standing) => (
          <Field
            key={standing.period}
            label={t(`budget.${standing.period}`)}
            type="number"
            min={0}
            step="any"
            placeholder={t("provider.noLimit")}
            value={typed(standing)}
            onInput={({ currentTarget: { value } }) => setEdited({ ...edited, [standing.period]: value })}
          />
        ))}
      </div>
      <ProblemNote problem={problem} />
      <footer>
        <Button type="submit" variant="primary" busy={busy} disabled={!edited}>
          {t("common.save")}
        </Button>
      </footer>
    </Form>
  );
}
