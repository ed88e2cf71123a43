// How a turn's frames build up its reply.
import type { Frame, Message, Notice, Schema } from "../api/types";

interface Live {
  start: Schema["StartFrame"];
  notices: Notice[];
  /** The latest transient notice, until anything else comes. None is stored. */
  progress: Notice | null;
  /** The latest `step` notice, which holds until the next. */
  step?: Notice;
  /** The latest `tool_progress` notice of each call, by its id. */
  calls?: Record<string, Notice>;
}

/** With `live`, it was built from the start of its frames, and further ones continue it. */
export type ShownMessage = Message & { live?: Live };

export function emptyReply(id: string, seq: number): ShownMessage {
  return {
    id,
    seq,
    parentId: null,
    role: "assistant",
    authorId: null,
    content: "",
    thinking: "",
    attachments: [],
    toolCalls: [],
    turnMeta: null,
    createdAt: new Date().toISOString(),
  };
}

export function withFrame(reply: ShownMessage, frame: Frame): ShownMessage {
  if (frame.type === "done") return frame.message;
  // A replay of a turn that was loaded whole.
  if (reply.turnMeta) return reply;
  if (frame.type === "reset" || frame.type === "start") {
    const live = frame.type === "start" ? { start: frame, notices: [], progress: null } : undefined;
    return { ...reply, content: "", thinking: "", toolCalls: [], live };
  }
  if (!reply.live) return reply;
  const live = { ...reply.live, progress: null };
  switch (frame.type) {
    case "text":
      return { ...reply, live, content: reply.content + frame.text };
    case "thinking":
      return { ...reply, live, thinking: reply.thinking + frame.text };
    case "tool": {
      const at = reply.toolCalls.findIndex((row) => row.id === frame.id);
      return { ...reply, live, toolCalls: at < 0 ? [...reply.toolCalls, frame] : reply.toolCalls.with(at, frame) };
    }
    case "notice":
      if (frame.code === "step") return { ...reply, live: { ...live, step: frame } };
      if (frame.code === "tool_progress") {
        return { ...reply, live: { ...live, calls: { ...live.calls, [String(frame.callId)]: frame } } };
      }
      if (frame.transient) return { ...reply, live: { ...live, progress: frame } };
      return { ...reply, live: { ...live, notices: [...live.notices, frame] } };
    default:
      return reply;
  }
}

/** Of a loaded message and the one shown, that which is further along. */
export function furthest(shown: ShownMessage | undefined, loaded: Message): ShownMessage {
  // An open card can be edited, and an answered one never opens again.
  if (loaded.turnMeta?.card && !shown?.turnMeta?.card?.answer) return loaded;
  // It has moved in the queue.
  if (shown?.seq !== loaded.seq) return loaded;
  return shown && (shown.turnMeta || shown.role === "user" || (shown.live && !loaded.turnMeta)) ? shown : loaded;
}
