import { signal } from "@preact/signals";
import {
  Archive,
  ArrowDown,
  ArrowLeft,
  ArrowRight,
  ArrowUp,
  Bot,
  CalendarDays,
  Pencil,
  Play,
  Square,
} from "lucide-preact";
import { useState } from "preact/hooks";
import type { Conversation } from "../../api/types";
import { Badge, type Tone } from "../../components/Badge";
import { Link } from "../../components/Link";
import { Menu, type MenuItem } from "../../components/Menu";
import { t } from "../../i18n";
import { localDay, percent, shortDay } from "../../i18n/format";
import { changeConversation, titleOf } from "../../state/conversations";
import { findAgent } from "../../state/models";
import { canChat } from "../../state/session";
import { confirmWith, report } from "../../state/toasts";
import { canRun } from "../background/RunControls";
import { RunDialog, stopRun } from "../background/RunDialog";
import { isOpen, RunState } from "../background/RunState";
import { FillLine, fillText } from "../conversation/frame/fill";
import { Avatars } from "./Avatars";
import { type Person, shownName, type Stage } from "./names";
import type { Actions } from "./StageColumn";
import type { Column } from "./state";

const TONES: Record<Conversation["priority"], Tone> = {
  urgent: "danger",
  high: "warning",
  normal: "neutral",
  low: "neutral",
};

export const dragged = signal<Conversation | null>(null);

interface Props {
  card: Conversation;
  index: number;
  isBelowDrop: boolean;
  column: Column;
  stages: Stage[];
  people: Person[];
  actions: Actions;
}

export function Card({ card, index, isBelowDrop, column: { stage, cards }, stages, people, actions }: Props) {
  const { status, priority, dueDate, contextFill: fill, run } = card;
  const [isAskingToRun, setAskingToRun] = useState(false);
  const [title, agent] = [titleOf(card), findAgent(run && isOpen(run) ? run.agentId : card.agentId)];
  const at = stages.indexOf(stage);
  const toStage = (other?: Stage) => other && (() => actions.move(card, other.id, null));
  const moves: Record<string, (() => void) | undefined> = {
    ArrowUp: cards[index - 1] && (() => actions.move(card, stage.id, cards[index - 2]?.id ?? null)),
    ArrowDown: cards[index + 1] && (() => actions.move(card, stage.id, cards[index + 1]!.id)),
    ArrowLeft: toStage(stages[at - 1]),
    ArrowRight: toStage(stages[at + 1]),
  };

  function moveByKey(event: KeyboardEvent) {
    if (!event.shiftKey || !canChat.value || !(event.target instanceof HTMLAnchorElement) || !moves[event.key]) return;
    event.preventDefault();
    moves[event.key]?.();
  }

  const archive = () =>
    changeConversation(card.id, { status: "archived" }).then(() => confirmWith(t("conversation.wasArchived")), report);
  const items = [
    { label: t("run.title"), icon: Play, onSelect: canRun(card) && (() => setAskingToRun(true)) },
    { label: t("run.stop"), icon: Square, onSelect: isOpen(run) && (() => stopRun(card)) },
    { label: t("common.edit"), icon: Pencil, onSelect: () => actions.edit(card) },
    ...stages.map((other, place) => ({
      label: t("board.moveTo", { name: shownName(other) }),
      icon: place < at ? ArrowLeft : ArrowRight,
      onSelect: place === at ? undefined : toStage(other),
    })),
    { label: t("board.up"), icon: ArrowUp, onSelect: moves.ArrowUp },
    { label: t("board.down"), icon: ArrowDown, onSelect: moves.ArrowDown },
    { label: t("conversation.archive"), icon: Archive, onSelect: archive },
  ].filter((item) => item.onSelect) as MenuItem[];

  const isOverdue = !!dueDate && !stage.done && dueDate < localDay();

  return (
    <li
      class={isBelowDrop ? "board-card drop-above" : "board-card"}
      data-card={card.id}
      draggable={canChat.value && !isAskingToRun}
      onDragStart={() => (dragged.value = canChat.value ? card : null)}
      onDragEnd={() => (dragged.value = null)}
      onKeyDown={moveByKey}
    >
      <Link href={`/conversations/${card.id}`}>{title}</Link>
      {canChat.value && <Menu label={t("common.actions", { title })} items={items} />}
      {status !== "idle" && status !== "archived" && (
        <p class="card-status">
          <span class={`dot ${status}`} />
          {t(`status.${status}`)}
        </p>
      )}
      {isAskingToRun && <RunDialog card={card} onClose={() => setAskingToRun(false)} />}
      <div class="card-facts">
        {status === "idle" && run && (isOpen(run) || run.code) && <RunState run={run} />}
        {priority !== "normal" && (
          <Badge tone={TONES[priority]} title={t("board.priority")}>
            {t(`field.priority.${priority}`)}
          </Badge>
        )}
        {dueDate && (
          <span class={isOverdue ? "fact is-danger" : "fact"} title={t(isOverdue ? "board.overdue" : "board.dueBy")}>
            <CalendarDays />
            {isOverdue && <span class="visually-hidden">{t("board.overdue")}</span>}
            {shortDay(dueDate)}
          </span>
        )}
        {agent && (
          <span class="fact">
            <Bot />
            <span class="truncate">{agent.name}</span>
          </span>
        )}
        {card.tags.map((tag) => (
          <span key={tag} class="card-tag truncate">
            {tag}
          </span>
        ))}
        <Avatars label={t("field.assignees")} people={people.filter(({ id }) => card.assignees.includes(id))} />
      </div>
      {fill?.window ? (
        <p class="card-fill" title={fillText(fill)}>
          <FillLine fill={fill} />
          <span class={fill.tokens < fill.window / 2 ? "visually-hidden" : undefined}>
            {t("board.context", { share: percent(fill.tokens / fill.window) })}
          </span>
        </p>
      ) : null}
    </li>
  );
}
