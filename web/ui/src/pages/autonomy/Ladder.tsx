import { api } from "../../api/http";
import { oneAtATime } from "../../api/order";
import { ProblemNote } from "../../components/Callout";
import { Choice } from "../../components/Form";
import { useChanges, useLoaded } from "../../components/hooks";
import { t } from "../../i18n";
import { named } from "../../i18n/explain";
import { Section } from "../../shell/Page";
import { permissionsRevision } from "../../state/permissions";

const LEVELS = ["notice", "approve", "auto"] as const;

const inTurn = oneAtATime();

export function Ladder() {
  const { value, problem, reload } = useLoaded(() => api.get("/autonomy/ladder"), [permissionsRevision.value]);
  const changes = useChanges();

  // The ladder is replaced as a whole, so each change waits for the last and builds on what is stored then.
  function set(category: string, level: string) {
    const done = inTurn(async () => {
      await api.put("/autonomy/ladder", { body: { ...(await api.get("/autonomy/ladder")), [category]: level } });
      await reload();
    });
    changes.apply(done);
  }

  return (
    <Section title={t("ladder.title")} hint={t("ladder.hint")}>
      <ProblemNote problem={problem ?? changes.problem} />
      <ul class="card rows">
        {Object.entries(value ?? {}).map(([category, level]) => (
          <li key={category} class="row compact">
            <strong>{named("category", category)}</strong>
            <Choice
              label={named("category", category)}
              value={String(level)}
              options={LEVELS.map((one) => [one, t(`ladder.${one}`)])}
              onChange={(chosen) => set(category, chosen)}
            />
          </li>
        ))}
      </ul>
      <dl class="legend hint">
        {LEVELS.map((level) => (
          <div key={level}>
            <dt>{t(`ladder.${level}`)}</dt>
            <dd>{t(`ladderHint.${level}`)}</dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}
