// One board's cards. The daemon filters and orders them; a move shows at once, and is then confirmed by a new load.
import { signal } from "@preact/signals";
import { api } from "../../api/http";
import { oneAtATime } from "../../api/order";
import { Problem } from "../../api/problem";
import type { Listener } from "../../api/socket";
import type { Conversation, Schema } from "../../api/types";
import { report } from "../../state/toasts";

export type Column = Schema["BoardColumn"];

export interface Filter {
  q?: string;
  priority?: Conversation["priority"];
  assignee?: string;
  tag?: string;
  dueBy?: string;
}

const MORE = 150;
const RELOAD_AFTER = 120;

const placeOf = (card: Conversation) => {
  const { projectId, stageId, position, title, priority, assignees, tags, dueDate, status } = card;
  return JSON.stringify([
    projectId,
    stageId,
    position,
    title,
    priority,
    assignees,
    tags,
    dueDate,
    status === "archived",
  ]);
};

export class BoardState {
  readonly board = signal<Schema["Board"] | null>(null);
  readonly filter = signal<Filter>({});
  readonly problem = signal<Problem | null>(null);

  /** By stage, for the columns that show more than at first. */
  private limits = new Map<string, number>();
  private readonly inTurn = oneAtATime();
  private movesUnderWay = 0;
  private latest = 0;
  private isLoading = false;
  private timer = 0;

  constructor(readonly projectId: string | undefined) {}

  readonly hear: Listener = (item) => {
    if (item.type === "resync" || item.type === "projects") this.reloadSoon();
    if (item.type === "conversationDeleted" && (this.isLoading || this.find(item.conversationId))) this.reloadSoon();
    if (item.type !== "conversation") return;
    const [card, shown] = [item.conversation, this.find(item.conversation.id)];
    if (shown && placeOf(shown) === placeOf(card) && !this.isLoading) {
      this.edit((column) => ({ ...column, cards: column.cards.map((one) => (one === shown ? card : one)) }));
    } else if (shown || (!card.parentId && card.projectId === (this.projectId ?? null))) this.reloadSoon();
  };

  setFilter(filter: Filter): void {
    this.filter.value = filter;
    this.limits.clear();
    void this.load();
  }

  showMore({ stage, cards }: Column): Promise<void> {
    this.limits.set(stage.id, cards.length + MORE);
    return this.load();
  }

  /** To the top of that stage, or below the card `afterId`. */
  move(card: Conversation, stageId: string, afterId: string | null): void {
    this.edit((column) => {
      const cards = column.cards.filter((one) => one.id !== card.id);
      if (column.stage.id === stageId) cards.splice(cards.findIndex((one) => one.id === afterId) + 1, 0, card);
      return { ...column, cards, total: column.total + cards.length - column.cards.length };
    });
    this.latest++;
    this.isLoading = false;
    this.movesUnderWay++;
    const request = { path: { conversation_id: card.id }, body: { stageId, afterId } };
    void this.inTurn(() => api.post("/conversations/{conversation_id}/move", request))
      .catch(report)
      .then(() => --this.movesUnderWay || this.reloadSoon());
  }

  async load(): Promise<void> {
    if (this.movesUnderWay) return;
    const attempt = ++this.latest;
    this.isLoading = true;
    const query = { ...this.filter.value, projectId: this.projectId };
    const lengthened = async (column: Column) => {
      const [stageId, limit] = [column.stage.id, this.limits.get(column.stage.id)];
      return limit ? (await api.get("/board", { query: { ...query, stageId, limit } })).columns[0]! : column;
    };
    try {
      const board = await api.get("/board", { query });
      const columns = await Promise.all(board.columns.map(lengthened));
      if (attempt !== this.latest) return;
      this.board.value = { ...board, columns };
      this.problem.value = null;
    } catch (error) {
      if (attempt === this.latest) this.problem.value = Problem.from(error);
    } finally {
      if (attempt === this.latest) this.isLoading = false;
    }
  }

  close(): void {
    clearTimeout(this.timer);
  }

  /** It waits for a load that is under way, so that a busy board still gets to show one. */
  private reloadSoon(): void {
    this.timer ||= setTimeout(() => {
      this.timer = 0;
      if (this.isLoading) this.reloadSoon();
      else void this.load();
    }, RELOAD_AFTER);
  }

  private find(id: string): Conversation | undefined {
    return this.board.value?.columns.flatMap((column) => column.cards).find((card) => card.id === id);
  }

  private edit(change: (column: Column) => Column): void {
    const board = this.board.value;
    if (board) this.board.value = { ...board, columns: board.columns.map(change) };
  }
}
