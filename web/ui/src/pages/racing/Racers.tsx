import { Trophy } from "lucide-preact";
import { Problem } from "../../api/problem";
import { Badge } from "../../components/Badge";
import { ProblemNote } from "../../components/Callout";
import { Disclosure } from "../../components/Disclosure";
import { Link } from "../../components/Link";
import { t } from "../../i18n";
import { explain, named } from "../../i18n/explain";
import { number } from "../../i18n/format";
import { Markdown } from "../../markdown/Markdown";
import { modelName, providerName } from "../../state/models";
import { costOf } from "../runs/Branches";
import { Changes } from "./Changes";
import { type Race, type Racer, racerName, toneOf } from "./races";

const SCORES = ["quality", "completeness", "risk"] as const;

export function RacerCard({ race, racer, hasCopies }: { race: Race; racer: Racer; hasCopies: boolean }) {
  const { id, model, status, outcome, error, text, tokens, cost } = racer;
  const problem = error && new Problem(error.code, { ...error, provider: model.providerId, model: model.modelId });
  const hasWon = race.decision?.winner === id;
  const figures = [tokens && t("runs.tokens", { count: number(tokens) }), cost && costOf(cost)];
  return (
    <div class="racer" role="group" aria-label={modelName(model)}>
      <Disclosure
        class=""
        summary={
          <>
            {racer.letter && <Badge title={t("god.letter")}>{racer.letter}</Badge>}
            <strong class="truncate">{modelName(model)}</strong>
            {hasWon && <Trophy role="img" aria-label={t("god.winner")} />}
            <Badge tone={toneOf(status!)}>{named("runStatus", status)}</Badge>
          </>
        }
      >
        <div class="racer-work">
          <ProblemNote quiet problem={problem} />
          {text && <Markdown text={text} />}
          {!hasWon && <Changes race={race} racer={racer} hasCopies={hasCopies} />}
          {race.phase !== "preparing" && <Link href={`/conversations/${id}`}>{t("runs.openOne")}</Link>}
        </div>
      </Disclosure>
      <p class="hint">{[providerName(model.providerId), ...figures].filter(Boolean).join(" · ")}</p>
      {status === "failed" && (
        <p class="hint is-danger">{problem ? explain(problem).text : named("outcome", outcome)}</p>
      )}
    </div>
  );
}

export function Review({ race, racer }: { race: Race; racer: Racer }) {
  const review = racer.review!;
  const name = modelName(racer.model);
  return (
    <div class="race-review">
      <strong>
        {review.flaw
          ? t(`raceFlaw.${review.flaw}`, { name })
          : t("god.votedFor", { name, choice: racerName(race, review.vote) })}
      </strong>
      <p class="hint">
        {SCORES.filter((score) => review[score])
          .map((score) => `${t(`raceScore.${score}`)} ${review[score]}/5`)
          .join(" · ")}
      </p>
      {review.comment && <p>{review.comment}</p>}
      <Points title={t("god.missed")} items={review.insights} />
      <Points title={t("god.risks")} items={review.risks} />
    </div>
  );
}

export function Points({ title, items }: { title?: string; items?: string[] }) {
  if (!items?.length) return null;
  return (
    <>
      {title && <p class="hint">{title}</p>}
      <ul class="race-points">
        {items.map((item) => (
          <li>{item}</li>
        ))}
      </ul>
    </>
  );
}
