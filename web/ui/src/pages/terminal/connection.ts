// A terminal's own websocket. It reconnects by itself, and is then shown again what the daemon has kept.
import type { Terminal } from "@xterm/xterm";
import { socketAddress } from "../../api/base";
import { Problem } from "../../api/problem";
import { retryAfter, SILENCE_TIMEOUT } from "../../api/socket";
import { report } from "../../state/toasts";

export interface Ending {
  reason: "exited" | "closed" | "logged_out" | "abandoned" | "stopped";
  status: number | null;
}

export type State = "starting" | "connected" | "reconnecting" | Ending | Problem;

type Word =
  | { type: "reset"; repeated: number }
  | { type: "heartbeat" }
  | { type: "refused"; status: number; error: unknown }
  | ({ type: "ended" } & Ending);

/** Returns the function that disconnects. The program runs on. */
export function connect(conversationId: string, screen: Terminal, onState: (state: State) => void): () => void {
  let socket: WebSocket;
  let timer = 0;
  let failures = 0;
  // Bytes that were shown before. A second answer to their questions, always an escape sequence, would be misread.
  let repeated = 0;

  const send = (data: string | Uint8Array<ArrayBuffer>) => socket.readyState === WebSocket.OPEN && socket.send(data);
  const tellSize = () => send(JSON.stringify({ type: "resize", columns: screen.cols, rows: Math.max(2, screen.rows) }));

  function hangUp() {
    clearTimeout(timer);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  function retry() {
    hangUp();
    onState("reconnecting");
    timer = setTimeout(open, retryAfter(failures++));
  }

  function end(ending: Ending) {
    hangUp();
    onState(ending);
  }

  function show(output: Uint8Array) {
    const from = socket;
    screen.write(output, () => {
      if (from !== socket) return;
      repeated = Math.max(0, repeated - output.length);
      if (output.length) send(JSON.stringify({ type: "shown", count: output.length }));
    });
  }

  function hear(word: Word) {
    if (word.type === "reset") {
      failures = 0;
      repeated = word.repeated;
      // In the stream, so that it comes after what is still to be drawn.
      screen.write("\x1bc");
      onState("connected");
    } else if (word.type === "ended") end(word);
    else if (word.type === "refused") {
      const problem = Problem.fromAnswer(word.status, word.error);
      if (problem.code === "terminal_not_open") end({ reason: "stopped", status: null });
      else report(problem);
    }
  }

  function open() {
    socket = new WebSocket(`${socketAddress}?terminal=${encodeURIComponent(conversationId)}`);
    socket.binaryType = "arraybuffer";
    timer = setTimeout(retry, SILENCE_TIMEOUT);
    socket.onopen = tellSize;
    socket.onclose = retry;
    socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => {
      clearTimeout(timer);
      timer = setTimeout(retry, SILENCE_TIMEOUT);
      if (typeof data === "string") hear(JSON.parse(data) as Word);
      else show(new Uint8Array(data));
    };
  }

  open();
  screen.onResize(tellSize);
  screen.onData((text) => (repeated && text.startsWith("\x1b")) || send(new TextEncoder().encode(text)));
  screen.onBinary((text) => send(Uint8Array.from(text, (character) => character.charCodeAt(0))));
  return hangUp;
}
