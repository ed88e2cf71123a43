import { batch } from "@preact/signals";
import { oneAtATime } from "../../../api/order";
import type { Conversation, Schema } from "../../../api/types";
import { changeConversation } from "../../../state/conversations";
import { draftOf } from "../../../state/drafts";
import type { Thread } from "../../../state/thread";
import { report } from "../../../state/toasts";

/** What each part of the frame is given. */
export interface Framed {
  thread: Thread;
  conversation: Conversation;
}

type Patch = Schema["ConversationPatch"];

/** An edit of a list is a function, so that it starts from the outcome of the edit before it. */
type Edit = Patch | ((now: Conversation) => Patch);

const inTurn = oneAtATime();

export function save(thread: Thread, edit: Edit): Promise<void> {
  return inTurn(async () => {
    const before = thread.conversation.value!;
    const patch = typeof edit === "function" ? edit(before) : edit;
    const answer = await changeConversation(thread.id, patch);
    const now = thread.conversation.value!;
    // What was announced meanwhile may be newer than the answer, of which only the change itself is then taken.
    const taken = Object.entries(answer).filter(([name]) => now === before || name in patch);
    batch(() => {
      thread.conversation.value = { ...now, ...Object.fromEntries(taken), status: now.status };
      thread.takeDetails(answer);
      draftOf(thread.id).refusal.value = null;
    });
  });
}

/** For a control that has no place of its own to show a failure. */
export function change(thread: Thread, edit: Edit): void {
  save(thread, edit).catch(report);
}
