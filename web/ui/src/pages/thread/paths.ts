export const MESSAGE = "/conversations/{conversation_id}/thread/{message_id}";

export function pathOf({ thread, message }: { thread: { id: string }; message: { id: string } }) {
  return { conversation_id: thread.id, message_id: message.id };
}
