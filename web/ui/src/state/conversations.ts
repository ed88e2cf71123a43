// The sidebar's list, and what can be done to a conversation as a whole.
import { batch, signal } from "@preact/signals";
import { api } from "../api/http";
import { Problem } from "../api/problem";
import type { Listener } from "../api/socket";
import type { Conversation, Schema } from "../api/types";
import { t } from "../i18n";

const PAGE_SIZE = 50;
const LARGEST_PAGE = 1000;

export class ConversationList {
  readonly filter = signal({ q: "", archived: false });
  /** Null until the first load. */
  readonly items = signal<Conversation[] | null>(null);
  readonly nextCursor = signal<string | null>(null);
  readonly problem = signal<Problem | null>(null);

  /** What was announced during the load in progress, which may be newer than its answer. */
  private heard = new Map<string, Conversation | null>();

  readonly hear: Listener = (item) => {
    if (item.type === "resync") void this.reload();
    if (item.type === "conversationDeleted") this.apply(item.conversationId, null);
    if (item.type === "conversation" && !item.conversation.parentId) {
      this.apply(item.conversation.id, item.conversation);
      if (this.filter.value.q) void this.reload();
    }
  };

  setFilter(change: Partial<typeof this.filter.value>): void {
    this.filter.value = { ...this.filter.value, ...change };
    this.nextCursor.value = null;
    void this.load(PAGE_SIZE);
  }

  reload(): Promise<void> {
    return this.load(Math.min(Math.max(PAGE_SIZE, this.items.value?.length ?? 0), LARGEST_PAGE));
  }

  loadMore(): Promise<void> {
    return this.load(PAGE_SIZE, this.nextCursor.value ?? undefined);
  }

  private async load(limit: number, cursor?: string): Promise<void> {
    const heard = (this.heard = new Map());
    try {
      const page = await api.get("/conversations", { query: { ...this.filter.value, limit, cursor } });
      if (heard !== this.heard) return;
      // As one change, or a run that began meanwhile would seem for a moment to have ended.
      batch(() => {
        this.items.value = [...(cursor ? (this.items.value ?? []) : []), ...page.conversations];
        this.nextCursor.value = page.nextCursor;
        this.problem.value = null;
        for (const [id, conversation] of heard) this.apply(id, conversation);
      });
    } catch (error) {
      if (heard === this.heard) this.problem.value = Problem.from(error);
    }
  }

  private apply(id: string, changed: Conversation | null): void {
    this.heard.set(id, changed);
    const items = this.items.value;
    if (!items) return;
    const others = items.filter((item) => item.id !== id);
    const { q, archived } = this.filter.value;
    // Only the daemon knows what a search finds, and an older one comes with its own page.
    const isInRange = !q && (!this.nextCursor.value || (changed?.updatedAt ?? "") >= (items.at(-1)?.updatedAt ?? ""));
    if (changed && (changed.status === "archived") === archived && (isInRange || others.length < items.length)) {
      others.push(changed);
    }
    this.items.value = others.sort((a, b) => (a.updatedAt < b.updatedAt ? 1 : -1));
  }
}

export function changeConversation(conversation_id: string, body: Schema["ConversationPatch"]) {
  return api.patch("/conversations/{conversation_id}", { path: { conversation_id }, query: { limit: 1 }, body });
}

export function deleteConversation(conversation_id: string) {
  return api.delete("/conversations/{conversation_id}", { path: { conversation_id } });
}

export const titleOf = ({ title }: Pick<Conversation, "title">) => title || t("conversation.untitled");
