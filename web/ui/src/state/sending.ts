// Sends a message so that it is stored once, however often a lost connection makes it go out.
import { Problem } from "../api/problem";
import { socket } from "../api/socket";
import type { Schema } from "../api/types";
import { recall, remember } from "./storage";

/** `randomUUID` is missing where the page is served over plain HTTP. */
export const newSendKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Until there is an answer, the key is kept under `place`, for when the same text is sent again by hand. */
export async function sendOnce(place: string, conversationId: string, message: Schema["NewMessage"]): Promise<void> {
  const [, earlierKey, earlier] = /^(\S+) (.*)$/s.exec(recall(place) ?? "") ?? [];
  const idempotencyKey = (earlier === message.content && earlierKey) || newSendKey();
  const send = () => socket.send(conversationId, { ...message, idempotencyKey });
  remember(place, `${idempotencyKey} ${message.content}`);
  try {
    await send().catch((first: Problem) => {
      if (first.code !== "unconfirmed") throw first;
      return send().catch((second: Problem) => Promise.reject(second.code === "not_connected" ? first : second));
    });
  } catch (error) {
    if (!["unconfirmed", "not_connected"].includes(Problem.from(error).code)) remember(place, "");
    throw error;
  }
  remember(place, "");
}
