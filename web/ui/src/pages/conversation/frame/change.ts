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

export async function save(thread: Thread, patch: Schema["ConversationPatch"]): Promise<void> {
  thread.adopt(await changeConversation(thread.id, patch));
  draftOf(thread.id).refusal.value = null;
}

/** For a control that has no place of its own to show a failure. */
export function change(thread: Thread, patch: Schema["ConversationPatch"]): void {
  save(thread, patch).catch(report);
}

let lastChange = Promise.resolve();

/** For an edit of a list, which must start from the outcome of the edit before it. */
export function changeInTurn(thread: Thread, patch: (now: Conversation) => Schema["ConversationPatch"]): void {
  lastChange = lastChange.then(() => save(thread, patch(thread.conversation.value!))).catch(report);
}
