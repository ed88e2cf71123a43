"""A message among its neighbours, on whichever branch it is."""

from eyas.conversations.records import Conversation, Message
from eyas.conversations.views import MessageView, message_view
from eyas.record import Record
from eyas.store import branches, conversations
from eyas.store.storage import Db


class Excerpt(Record, frozen=True):
    messages: list[MessageView]
    has_earlier: bool
    has_later: bool
    # It is on the branch that the conversation goes on from.
    is_current: bool


def around(db: Db, conversation: Conversation, message: Message, earlier: int, later: int) -> Excerpt:
    line = branches.line(db, conversation.head_id)
    if not (is_current := message.id in line):
        line = branches.line(db, branches.newest_below(db, message))
    sql = "SELECT id FROM messages WHERE conversation_id = ? AND seq > ? ORDER BY seq"
    following = [one for (one,) in db.execute(sql, (conversation.id, message.seq)) if one in line]
    last = [message.id, *following[:later]]
    messages = conversations.thread(db, last[-1], earlier + len(last))
    views = [message_view(one) for one in messages if one.state != "queued"]
    return Excerpt(views, bool(messages and messages[0].parent_id), len(following) > later, is_current)
