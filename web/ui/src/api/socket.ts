// The tab's one websocket: it reconnects by itself, and finds out why when it cannot.
import { batch, signal } from "@preact/signals";
import { socketAddress } from "./base";
import { api, loginEvents } from "./http";
import { Problem } from "./problem";
import type { Command, Item, Schema } from "./types";

const LOGGED_OUT = 4401;
const OPEN_TIMEOUT = 8_000;
// The daemon sends a heartbeat every ten seconds.
export const SILENCE_TIMEOUT = 25_000;
const FIRST_RETRY = 250;
const SLOWEST_RETRY = 8_000;

/** A little random, so that the tabs of a restarted daemon do not all come at once. */
export const retryAfter = (failures: number) =>
  Math.min(FIRST_RETRY * 2 ** failures, SLOWEST_RETRY) * (0.75 + Math.random() / 2);

/** `opened` is the page's own item: a new connection watches nothing yet. */
export type Listener = (item: Item | { type: "opened" }) => void;

interface Waiter {
  resolve: () => void;
  reject: (problem: Problem) => void;
}

class Socket {
  /** Why there is no connection. */
  readonly problem = signal<Problem | null>(null);

  private connection: WebSocket | null = null;
  private wanted = false;
  private failures = 0;
  private answeredOverHttp = false;
  private timer = 0;
  private requests = 0;
  private readonly listeners = new Set<Listener>();
  private readonly awaitingOpen: Waiter[] = [];
  private readonly awaitingAnswer = new Map<string | null, Waiter>();

  constructor() {
    addEventListener("online", () => this.connect());
    document.addEventListener("visibilitychange", () => document.hidden || this.connect());
  }

  private get isOpen(): boolean {
    return this.connection?.readyState === WebSocket.OPEN;
  }

  start(): void {
    this.wanted = true;
    this.connect();
  }

  stop(): void {
    this.wanted = false;
    this.hangUp();
    this.problem.value = null;
  }

  listen(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Dropped while there is no connection. */
  tell(command: Command): void {
    if (this.isOpen) this.connection?.send(JSON.stringify(command));
  }

  /** Resolves once the message is on the daemon's disk. */
  async send(conversationId: string, message: Schema["NewMessage"]): Promise<void> {
    await this.opened();
    const requestId = String(++this.requests);
    this.tell({ type: "send", conversationId, message, requestId });
    await new Promise<void>((resolve, reject) => this.awaitingAnswer.set(requestId, { resolve, reject }));
  }

  /** Tries at once if there is no connection, and fails if that attempt does. */
  async opened(): Promise<void> {
    if (this.isOpen) return;
    this.connect();
    await new Promise<void>((resolve, reject) => this.awaitingOpen.push({ resolve, reject }));
  }

  connect(): void {
    if (!this.wanted || this.connection) return;
    const connection = (this.connection = new WebSocket(socketAddress));
    let wasOpen = false;
    const lose = () => void this.recover(wasOpen);
    this.after(OPEN_TIMEOUT, lose);
    connection.onopen = () => {
      wasOpen = true;
      this.answeredOverHttp = false;
      this.problem.value = null;
      this.after(SILENCE_TIMEOUT, lose);
      for (const listener of this.listeners) listener({ type: "opened" });
      for (const waiter of this.awaitingOpen.splice(0)) waiter.resolve();
    };
    connection.onmessage = ({ data }: MessageEvent<string>) => {
      this.failures = 0;
      this.after(SILENCE_TIMEOUT, lose);
      batch(() => (JSON.parse(data) as Item[]).forEach((item) => this.receive(item)));
    };
    connection.onclose = ({ code }) => {
      if (code === LOGGED_OUT) loginEvents.dispatchEvent(new Event("unauthenticated"));
      lose();
    };
  }

  private receive(item: Item): void {
    if (item.type === "accepted" || item.type === "refused") {
      const waiter = this.awaitingAnswer.get(item.requestId);
      this.awaitingAnswer.delete(item.requestId);
      if (item.type === "accepted") waiter?.resolve();
      else waiter?.reject(Problem.fromAnswer(item.status, item.error));
    }
    for (const listener of this.listeners) listener(item);
  }

  private async recover(wasOpen: boolean): Promise<void> {
    this.hangUp();
    if (!this.wanted) return;
    this.after(retryAfter(this.failures++), () => this.connect());
    const problem = wasOpen ? new Problem("connection_dropped") : await this.diagnose();
    if (this.wanted && !this.isOpen) this.problem.value = problem;
  }

  /** A browser does not say why a websocket failed, so ask over HTTP. */
  private async diagnose(): Promise<Problem> {
    try {
      await api.get("/auth/me");
    } catch (error) {
      this.answeredOverHttp = false;
      return Problem.from(error);
    }
    // The first time, the daemon may only just have come up.
    const code = this.answeredOverHttp ? "websocket_blocked" : "connection_dropped";
    this.answeredOverHttp = true;
    return new Problem(code);
  }

  private hangUp(): void {
    clearTimeout(this.timer);
    if (this.connection) {
      this.connection.onopen = this.connection.onmessage = this.connection.onclose = null;
      this.connection.close();
      this.connection = null;
    }
    for (const waiter of this.awaitingOpen.splice(0)) waiter.reject(new Problem("not_connected"));
    for (const waiter of this.awaitingAnswer.values()) waiter.reject(new Problem("unconfirmed"));
    this.awaitingAnswer.clear();
  }

  private after(milliseconds: number, action: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(action, milliseconds);
  }
}

export const socket = new Socket();
