import { BookOpen, Map, Undo2 } from "lucide-preact";
import type { Schema, TurnMeta } from "../../api/types";
import { t } from "../../i18n";
import { named } from "../../i18n/explain";
import { isAdmin } from "../../state/session";
import type { Thread } from "../../state/thread";
import { TeamCard } from "../teams/TeamCard";
import { CardFrame, type Placed } from "./CardFrame";

interface Props {
  thread: Thread;
  turnId: string;
  card: NonNullable<TurnMeta["card"]>;
}

/** The card on which a turn has ended. */
export function TurnCard({ thread, turnId, card }: Props) {
  const placed = { thread, turnId, isOpen: !card.answer && thread.messages.value.at(-1)?.id === turnId };
  switch (card.type) {
    case "plan":
      return <PlanCard {...placed} card={card} />;
    case "team":
      return <TeamCard {...placed} card={card} />;
    case "skill":
      return <SkillCard {...placed} card={card} />;
  }
}

function PlanCard({ card, ...placed }: Placed & { card: Schema["PlanCard"] }) {
  return (
    <CardFrame
      {...placed}
      icon={Map}
      title={t("planCard.title")}
      choices={[
        ["approve", t("planCard.approve")],
        ["skip", t("planCard.skip")],
        ["reject", t("planCard.reject")],
      ]}
      hint={t("planCard.hint")}
      outcome={[named("planAnswer", card.answer ?? "none"), card.answer === "approve" ? "success" : "neutral"]}
    >
      <p class="plan-goal" dir="auto">
        {card.goal}
      </p>
      <ol class="plan-steps">
        {card.steps.map(({ title, successCriteria }) => (
          <li dir="auto">
            {title}
            {successCriteria && <p class="hint">{t("planCard.doneWhen", { text: successCriteria })}</p>}
          </li>
        ))}
      </ol>
      {card.rollback && (
        <p class="plan-rollback">
          <Undo2 />
          {t("planCard.rollback", { text: card.rollback })}
        </p>
      )}
    </CardFrame>
  );
}

function SkillCard({ card, ...placed }: Placed & { card: Schema["SkillCard"] }) {
  const choices: [string, string][] = [
    ["use", t("skillCard.use")],
    ["skip", t("skillCard.skip")],
  ];
  if (isAdmin.value) choices.push(["disable", t("skillCard.disable")]);
  return (
    <CardFrame
      {...placed}
      icon={BookOpen}
      title={placed.isOpen ? t("skillCard.title") : t("skillCard.closed", card)}
      choices={choices}
      hint={isAdmin.value ? t("skillCard.hint") : undefined}
      outcome={[named("skillAnswer", card.answer ?? "skip"), card.answer === "use" ? "success" : "neutral"]}
    >
      {placed.isOpen && (
        <div class="skill-match">
          <strong>{card.name}</strong>
          <p class="skill-description" dir="auto">
            {card.description}
          </p>
          <p class="hint">
            {t("skillCard.score", { score: Math.round(card.score * 100) })} ·{" "}
            {t(card.pattern ? "skillCard.pattern" : "skillCard.words")}{" "}
            <code>{card.pattern ?? card.words.join(", ")}</code>
          </p>
        </div>
      )}
    </CardFrame>
  );
}
