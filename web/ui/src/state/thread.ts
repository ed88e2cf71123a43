// One open conversation: what was loaded of it, kept current by the websocket.
import { batch, computed, signal } from "@preact/signals";
import { api } from "../api/http";
import { latestOnly } from "../api/order";
import { Problem } from "../api/problem";
import { type Listener, socket } from "../api/socket";
import type { Approval, Conversation, EffectiveBinding, Folder, Frame, Message, Schema } from "../api/types";
import { emptyReply, furthest, type ShownMessage, withFrame } from "./frames";

const PAGE_SIZE = 50;
const WATCH_AGAIN_AFTER = 1_000;

export class Thread {
  readonly conversation = signal<Conversation | null>(null);
  readonly binding = signal<EffectiveBinding | null>(null);
  /** Its own, or else none: it then works in its workspace. */
  readonly folders = signal<Folder[]>([]);
  readonly workspace = signal<string | undefined>(undefined);
  /** Loaded only once a call has asked for one. */
  readonly approvals = signal<Approval[]>([]);
  readonly messages = signal<ShownMessage[]>([]);
  readonly hasEarlier = signal(false);
  readonly outline = signal<Schema["Outline"] | null>(null);
  /** By the id of a message that has other versions, the ids of them all. */
  readonly versions = signal(new Map<string, string[]>());
  readonly lastId = computed(() => this.messages.value.at(-1)?.id);
  readonly problem = signal<Problem | null>(null);
  readonly running = computed(() => this.messages.value.find((one) => one.role === "assistant" && !one.turnMeta));
  readonly isWorking = computed(() => this.conversation.value?.status === "working" || !!this.running.value);

  private readonly path: { conversation_id: string };
  private lastEventId: string | null = null;
  private readonly latest = latestOnly();
  private announced: Conversation | null = null;
  private watchTimer = 0;

  constructor(readonly id: string) {
    this.path = { conversation_id: id };
  }

  /** Returns the function that closes it. */
  open(): () => void {
    const stopListening = socket.listen(this.hear);
    this.watch();
    void this.reload();
    return () => {
      stopListening();
      clearTimeout(this.watchTimer);
      socket.tell({ type: "unwatch", conversationId: this.id });
    };
  }

  reload(): Promise<void> {
    const before = this.announced;
    return this.latest(
      api.get("/conversations/{conversation_id}", { path: this.path, query: { limit: PAGE_SIZE } }),
      (detail) =>
        batch(() => {
          // An announcement that overtook the answer is the newer word.
          this.conversation.value = this.announced === before ? detail : this.announced;
          this.takeDetails(detail);
          this.problem.value = null;
          this.outline.value = detail.outline;
          this.dropOtherBranches(detail);
          this.addPage(detail);
        }),
      (problem) => (this.problem.value = problem),
    );
  }

  async loadEarlier(beforeShowing: () => void): Promise<void> {
    const query = { limit: PAGE_SIZE, before: this.messages.value[0]?.id };
    const page = await api.get("/conversations/{conversation_id}", { path: this.path, query });
    if (query.before !== this.messages.value[0]?.id) return;
    beforeShowing();
    batch(() => this.addPage(page));
  }

  async stop(): Promise<void> {
    await api.post("/conversations/{conversation_id}/stop", { path: this.path });
    if (socket.problem.value) await this.reload();
  }

  resume(): Promise<void> {
    return api.post("/conversations/{conversation_id}/resume", { path: this.path });
  }

  /** What an announcement of the conversation leaves out. */
  takeDetails({ effectiveBinding, workingDirectories, inWorkspace }: Schema["ConversationDetail"]): void {
    this.binding.value = effectiveBinding;
    this.folders.value = inWorkspace ? [] : workingDirectories;
    this.workspace.value = inWorkspace ? workingDirectories[0]?.path : undefined;
  }

  /** Once per connection: a second watch would repeat the frames that are already under way. */
  private watch(): void {
    clearTimeout(this.watchTimer);
    socket.tell({ type: "watch", conversationId: this.id, lastEventId: this.lastEventId });
  }

  private readonly hear: Listener = (item) => {
    if (item.type === "opened") return this.watch();
    if (item.type === "resync" || item.type === "providers") return void this.reload();
    if (item.type === "conversation" && item.conversation.id === this.id) return this.change(item.conversation);
    if (!("conversationId" in item) || item.conversationId !== this.id) return;
    if (item.type === "frames") this.play(item);
    if (item.type === "message" && this.belongs(item.message)) this.add([item.message]);
    if (item.type === "thread") void this.reload();
    if (item.type === "conversationDeleted") this.problem.value = new Problem("conversation_not_found");
    if (item.type === "refused" && item.requestId === null && item.status >= 500) {
      this.watchTimer = setTimeout(() => this.watch(), WATCH_AGAIN_AFTER);
    }
  };

  private change(next: Conversation): void {
    const old = this.conversation.value;
    this.announced = next;
    if (!old) return;
    this.conversation.value = next;
    const differs = (...keys: (keyof Conversation)[]) => keys.some((key) => old[key] !== next[key]);
    // An announcement with nothing new in it is about what it leaves out: the folders.
    const isAboutFolders = !differs("status", "title", "effort", "updatedAt");
    if (isAboutFolders || differs("providerId", "modelId", "modelBinding", "agentId", "projectId")) void this.reload();
  }

  private play({ turnId, seq, frames, lastEventId }: Schema["FramesItem"]): void {
    const shown = this.messages.value.find((message) => message.id === turnId) ?? emptyReply(turnId, seq);
    const reply = (frames as Frame[]).reduce(withFrame, shown);
    // The tail of an earlier watch of this tab's: the replay for this one follows.
    if (!reply.live && !reply.turnMeta) return;
    if (!this.belongs(reply) || reply.turnMeta?.notices.some(({ code }) => code === "withdrawn")) return;
    this.lastEventId = lastEventId;
    this.put([reply]);
  }

  private belongs(message: Message): boolean {
    return this.isNew(message) || this.messages.value.some(({ id }) => id === message.id);
  }

  /** What came after the last load, or waited then. Anything else that is not shown is on another branch. */
  private isNew({ id, seq }: Message): boolean {
    const outline = this.outline.value;
    return !outline || seq > outline.lastSeq || outline.queued.includes(id);
  }

  /** Of what is shown, there stays what leads up to the latest page without a gap, and what is newer than it. */
  private dropOtherBranches({ messages }: Schema["ConversationDetail"]): void {
    const shown = new Map(this.messages.value.map((message) => [message.id, message]));
    const kept = new Set(messages.map(({ id }) => id));
    for (let one = messages[0]; (one = shown.get(one?.parentId ?? "")) && (one.turnMeta || one.role === "user");) {
      kept.add(one.id);
    }
    this.messages.value = this.messages.value.filter((message) => kept.has(message.id) || this.isNew(message));
  }

  private addPage({ messages, outline }: Schema["ConversationDetail"]): void {
    this.add(messages);
    this.hasEarlier.value = !!this.messages.value[0]?.parentId;
    const listed = outline.versions.flatMap((ids) => ids.map((id) => [id, ids] as const));
    this.versions.value = new Map([...this.versions.value, ...listed]);
  }

  private add(loaded: Message[]): void {
    const shown = new Map(this.messages.value.map((message) => [message.id, message]));
    this.put(loaded.map((message) => furthest(shown.get(message.id), message)));
  }

  private put(changed: ShownMessage[]): void {
    const byId = new Map([...this.messages.value, ...changed].map((message) => [message.id, message]));
    this.messages.value = [...byId.values()].sort((a, b) => a.seq - b.seq);
  }
}
