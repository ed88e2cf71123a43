import { Bot, CircleCheck, Plus } from "lucide-preact";
import type { TargetedDragEvent } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Conversation } from "../../api/types";
import { Button, IconButton } from "../../components/Button";
import { Form } from "../../components/Form";
import { useAction } from "../../components/hooks";
import { t } from "../../i18n";
import { number } from "../../i18n/format";
import { findAgent } from "../../state/models";
import { canChat } from "../../state/session";
import { report } from "../../state/toasts";
import { Card, dragged } from "./Card";
import { type Person, shownName, type Stage } from "./names";
import type { BoardState, Column } from "./state";

export interface Actions {
  edit(card: Conversation): void;
  move(card: Conversation, stageId: string, afterId: string | null): void;
}

interface Props {
  state: BoardState;
  column: Column;
  stages: Stage[];
  people: Person[];
  actions: Actions;
}

export function StageColumn({ state, column, stages, people, actions }: Props) {
  const { stage, cards, total } = column;
  const [isAdding, setAdding] = useState(false);
  const [dropAt, setDropAt] = useState<number | null>(null);
  const more = useAction();
  const [name, agent] = [shownName(stage), findAgent(stage.agentId)];

  function hover(event: TargetedDragEvent<HTMLElement>) {
    if (!dragged.value) return;
    event.preventDefault();
    setDropAt(placeUnder(event));
  }

  function drop(event: TargetedDragEvent<HTMLElement>) {
    const [card, at] = [dragged.value, placeUnder(event)];
    if (!card) return;
    event.preventDefault();
    dragged.value = null;
    setDropAt(null);
    const stays = [cards[at - 1]?.id, cards[at]?.id].includes(card.id);
    if (!stays) actions.move(card, stage.id, cards[at - 1]?.id ?? null);
  }

  return (
    <section
      class={dropAt === null ? "stage" : "stage targeted"}
      aria-label={name}
      onDragEnter={hover}
      onDragOver={hover}
      onDragLeave={(event) => event.currentTarget.contains(event.relatedTarget as Node | null) || setDropAt(null)}
      onDrop={drop}
    >
      <header>
        {stage.done && <CircleCheck class="is-success" />}
        <h2 class="truncate">{name}</h2>
        <span class="hint total">{number(total)}</span>
        <span class="spacer" />
        {agent && (
          <span class="hint stage-agent" title={t("board.stageAgent", agent)}>
            <Bot />
            <span class="truncate">{agent.name}</span>
          </span>
        )}
        {canChat.value && <IconButton icon={Plus} label={t("board.add", { name })} onClick={() => setAdding(true)} />}
      </header>
      {isAdding && <NewCard projectId={state.projectId} stageId={stage.id} onClose={() => setAdding(false)} />}
      <div class="stage-cards">
        <ul class={dropAt === cards.length ? "drop-below" : undefined}>
          {cards.map((card, index) => (
            <Card key={card.id} isBelowDrop={dropAt === index} {...{ card, index, column, stages, people, actions }} />
          ))}
        </ul>
        {total > cards.length && (
          <Button variant="ghost" busy={more.busy} onClick={() => more.run(() => state.showMore(column))}>
            {t("board.more", { count: number(total - cards.length) })}
          </Button>
        )}
      </div>
    </section>
  );
}

/** How many of the column's cards lie above the pointer. */
function placeUnder(event: TargetedDragEvent<HTMLElement>): number {
  const boxes = [...event.currentTarget.querySelectorAll("[data-card]")].map((card) => card.getBoundingClientRect());
  return boxes.filter(({ top, height }) => top + height / 2 < event.clientY).length;
}

/** It stays open for the next card. */
function NewCard({ projectId, stageId, onClose }: { projectId?: string; stageId: string; onClose: () => void }) {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);

  function add(field: HTMLInputElement) {
    const title = field.value.trim();
    if (!title) return;
    field.value = "";
    api.post("/conversations", { body: { title, projectId, stageId } }).catch((error) => {
      field.value ||= title;
      report(error);
    });
  }

  function leaveOnEscape(event: KeyboardEvent) {
    if (event.key === "Escape") input.current?.closest("section")?.querySelector("button")?.focus();
    if (event.key === "Escape") onClose();
  }

  return (
    <Form class="new-card" onSubmit={() => add(input.current!)}>
      <input
        ref={input}
        class="input"
        aria-label={t("board.newCard")}
        placeholder={t("board.newCardHint")}
        maxlength={500}
        autocomplete="off"
        onKeyDown={leaveOnEscape}
        onBlur={(event) => event.currentTarget.value || onClose()}
      />
    </Form>
  );
}
