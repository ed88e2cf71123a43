// What was typed and not yet accepted. It outlives the composer, so that a refusal always has a place to return to.
import { batch, signal } from "@preact/signals";
import { api, upload } from "../api/http";
import { oneAtATime } from "../api/order";
import { Problem } from "../api/problem";
import { socket } from "../api/socket";
import type { Schema } from "../api/types";
import { deleteConversation } from "./conversations";
import { navigate, path } from "./router";
import { sendOnce } from "./sending";
import { user } from "./session";
import { recall, remember, whenChangedElsewhere } from "./storage";

export interface Outgoing {
  content: string;
  files: File[];
  planFirst?: boolean;
  /** If given, blocked values are to be replaced, and this is how it will then read. */
  masked?: string;
  steer?: boolean;
}

/** Refused by the privacy policy, and waiting for the user's decision. */
export interface Held {
  message: Outgoing;
  types: string[];
  masked: string;
}

export class Draft {
  readonly text = signal("");
  readonly files = signal<File[]>([]);
  /** For the next message alone. */
  readonly planFirst = signal(false);
  /** Sent, and not yet accepted. */
  readonly outgoing = signal<Outgoing[]>([]);
  /** Why the last message came back. */
  readonly refusal = signal<Problem | null>(null);
  readonly held = signal<Held[]>([]);
  /** It is to start a race, once the user has confirmed that. */
  readonly awaitsConfirmation = signal(false);

  /** Its conversation was made only to take its first message. */
  private isFirst = false;
  /** Or a short message would overtake one that is still uploading. */
  private readonly sendInTurn = oneAtATime();
  /** The files that this browser has stored for it. */
  private kept: File[] = [];
  private keeping = Promise.resolve();

  constructor(private readonly key: string) {
    this.text.value = recall(key) ?? "";
    if (recall(`${key}.files`)) this.restoreFiles();
    // What is stored includes what is under way here, which must not appear in the box as well.
    whenChangedElsewhere(key, (text) => this.unsent.length || (this.text.value = text));
    whenChangedElsewhere(`${key}.files`, () => this.unsent.length || this.restoreFiles());
  }

  private get unsent(): Outgoing[] {
    return [...this.held.value.map(({ message }) => message), ...this.outgoing.value];
  }

  get isEmpty(): boolean {
    return !this.text.value.trim() && !this.files.value.length;
  }

  write(text: string): void {
    this.text.value = text;
    // Whatever is typed next is a new message, even in the same words.
    if (!text) remember(`${this.key}.sent`, "");
    this.save();
  }

  attach(files: Iterable<File>): void {
    this.files.value = [...this.files.value, ...files];
    this.save();
  }

  detach(index: number): void {
    this.files.value = this.files.value.toSpliced(index, 1);
    this.save();
  }

  async clear(): Promise<void> {
    await this.keeping;
    this.take();
    this.held.value = [];
    this.save();
  }

  send(conversationId: string, steer?: boolean): void {
    this.post(conversationId, { ...this.take(), steer });
  }

  sendMasked(conversationId: string, held: Held): void {
    this.discard(held);
    this.post(conversationId, { ...held.message, masked: held.masked });
  }

  edit(held: Held): void {
    this.putBack(held.message);
    this.discard(held);
  }

  discard(held: Held): void {
    this.held.value = this.held.value.filter((other) => other !== held);
    this.save();
  }

  /** For a conversation with no messages. If it was made for one that is now discarded, it goes too. */
  async abandon(conversationId: string): Promise<void> {
    if (!this.isFirst || !this.isEmpty || this.held.value.length || this.outgoing.value.length) return;
    navigate("/", { replace: true });
    await deleteConversation(conversationId);
  }

  /** Sends it as the first message of a new conversation, and opens that. */
  async begin(body: Schema["NewConversation"]): Promise<void> {
    try {
      await socket.opened();
      const { id } = await api.post("/conversations", { body });
      const first = draftOf(id);
      first.isFirst = true;
      if (body.godMode) {
        first.putBack(this.take());
        first.awaitsConfirmation.value = true;
        first.save();
      } else first.post(id, this.take());
      this.save();
      if (path.value === "/") navigate(`/conversations/${id}`);
    } catch (error) {
      this.refusal.value = Problem.from(error);
    }
  }

  private take(): Outgoing {
    const message = { content: this.text.value, files: this.files.value, planFirst: this.planFirst.value };
    batch(() => {
      this.text.value = "";
      this.files.value = [];
      this.planFirst.value = false;
      this.refusal.value = null;
    });
    return message;
  }

  private post(conversationId: string, message: Outgoing): void {
    this.outgoing.value = [...this.outgoing.value, message];
    this.save();
    void this.sendInTurn(() => this.deliver(conversationId, message));
  }

  private async deliver(conversationId: string, message: Outgoing): Promise<void> {
    const settle = () => {
      this.outgoing.value = this.outgoing.value.filter((other) => other !== message);
      this.save();
    };
    let stopListening = () => {};
    try {
      const attachments = await Promise.all(message.files.map((file) => upload(conversationId, file)));
      // Its announcement can come before its acceptance, and it must not show twice meanwhile.
      stopListening = socket.listen((item) => {
        if (item.type !== "message" || item.conversationId !== conversationId) return;
        if (item.message.content === (message.masked ?? message.content)) settle();
      });
      await sendOnce(`${this.key}.sent`, conversationId, {
        steer: message.steer,
        content: message.content,
        attachmentIds: attachments.map(({ id }) => id),
        planFirst: message.planFirst,
        privacy: message.masked === undefined ? undefined : "mask",
      });
      // Sending makes the socket watch, also if the conversation was left meanwhile.
      if (path.value !== `/conversations/${conversationId}`) socket.tell({ type: "unwatch", conversationId });
    } catch (error) {
      this.refuse(message, Problem.from(error));
    } finally {
      stopListening();
      settle();
    }
  }

  private refuse(message: Outgoing, problem: Problem): void {
    const { types, maskedContent } = problem.values;
    if (problem.code === "privacy_blocked" && Array.isArray(types)) {
      this.held.value = [...this.held.value, { message, types, masked: String(maskedContent) }];
    } else {
      this.putBack(message);
      this.refusal.value = problem;
    }
  }

  private putBack({ content, files, planFirst }: Outgoing): void {
    if (planFirst) this.planFirst.value = true;
    this.text.value = joined([content, this.text.value]);
    this.files.value = [...files, ...this.files.value];
  }

  private save(): void {
    remember(this.key, joined([...this.unsent.map(({ content }) => content), this.text.value]));
    const files = [...this.unsent.flatMap(({ files }) => files), ...this.files.value];
    if (files.length === this.kept.length && files.every((file, index) => file === this.kept[index])) return;
    this.kept = files;
    // The mark says that there are files, and its change tells other tabs to read them again.
    if (!files.length) remember(`${this.key}.files`, "");
    this.inTurn(async () => {
      await (await import("./draftFiles")).keepFiles(this.key, files);
      if (files.length && files === this.kept) remember(`${this.key}.files`, String(Math.random()));
    });
  }

  private restoreFiles(): void {
    this.inTurn(async () => {
      const before = this.kept;
      const files = recall(`${this.key}.files`) ? await (await import("./draftFiles")).keptFiles(this.key) : [];
      if (before === this.kept) this.files.value = this.kept = files;
    });
  }

  private inTurn(work: () => Promise<void>): void {
    this.keeping = this.keeping.then(work).catch(console.warn);
  }
}

const joined = (texts: string[]) => texts.filter(Boolean).join("\n\n");

const drafts = new Map<string, Draft>();

const keyOf = (conversationId: string) => `draft.${user.peek()?.id}.${conversationId}`;

/** Without an id, the draft of a conversation that is yet to begin. */
export function draftOf(conversationId = "new"): Draft {
  const key = keyOf(conversationId);
  const draft = drafts.get(key) ?? new Draft(key);
  drafts.set(key, draft);
  return draft;
}

/** Of a note for the conversation's history. */
export const noteKeyOf = (conversationId: string) => `draft.note.${user.peek()?.id}.${conversationId}`;

export function forgetDraft(conversationId: string): void {
  remember(noteKeyOf(conversationId), "");
  const key = keyOf(conversationId);
  if (recall(key) || recall(`${key}.files`)) void draftOf(conversationId).clear();
}
