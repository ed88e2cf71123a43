// What an open conversation has delegated. It is kept current for as long as anything shows it.
import { computed, signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { api } from "../../api/http";
import { Problem } from "../../api/problem";
import { socket } from "../../api/socket";
import type { Schema } from "../../api/types";
import type { Thread } from "../../state/thread";

export type RunNode = Schema["RunNode"];

const LOAD_AT_MOST_EVERY = 300;

class Runs {
  readonly tree = signal<Schema["RunTree"] | null>(null);
  /** Of all its turns. */
  readonly children = signal<RunNode[] | null>(null);
  readonly problem = signal<Problem | null>(null);

  private users = 0;
  private stops: (() => void)[] = [];
  private isLoading = false;
  private isStale = false;

  constructor(private readonly thread: Thread) {}

  /** Returns the function that lets go of it. */
  hold(): () => void {
    if (!this.users++) this.follow();
    return () => void (--this.users || this.stops.forEach((stop) => stop()));
  }

  private follow(): void {
    const { id, messages, running, conversation } = this.thread;
    // Its own turn is not announced, since its frames say when there is news.
    const ownTurn = computed(() => {
      const reply = running.value ?? messages.value.at(-1);
      const calls = reply?.toolCalls.map(({ status }) => status);
      const live = reply?.live;
      return String([conversation.value?.status, reply?.id, !reply?.turnMeta, calls, live?.step?.step, live?.notices]);
    });
    this.stops = [
      ownTurn.subscribe(() => void this.load()),
      socket.listen((item) => {
        // Only the topmost conversation is named.
        const isOurs = item.type === "runTree" && (item.conversationId === id || conversation.peek()?.parentId);
        const changed =
          item.type === "conversation"
            ? item.conversation.id
            : item.type === "conversationDeleted" && item.conversationId;
        const isBelow = this.children.peek()?.some(({ conversationId }) => conversationId === changed);
        if (isOurs || isBelow || item.type === "resync") void this.load();
      }),
    ];
  }

  private async load(): Promise<void> {
    this.isStale = true;
    if (this.isLoading) return;
    this.isLoading = true;
    const path = { conversation_id: this.thread.id };
    while (this.isStale && this.users) {
      this.isStale = false;
      try {
        const tree = await api.get("/conversations/{conversation_id}/run-tree", { path });
        if (tree.nodes.length > 1 || this.children.peek()?.length !== 0) {
          this.children.value = (await api.get("/conversations/{conversation_id}/children", { path })).children;
        }
        this.tree.value = tree;
        this.problem.value = null;
      } catch (error) {
        this.problem.value = Problem.from(error);
      }
      await new Promise((resolve) => setTimeout(resolve, LOAD_AT_MOST_EVERY));
    }
    this.isLoading = false;
  }
}

const byThread = new WeakMap<Thread, Runs>();

export function useRuns(thread: Thread): Runs {
  const runs = byThread.get(thread) ?? new Runs(thread);
  byThread.set(thread, runs);
  useEffect(() => runs.hold(), [runs]);
  return runs;
}
