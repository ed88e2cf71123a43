"""How much of the daemon's memory and disk request bodies may take."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from quart import Request
from quart_trio.wrappers.request import TrioBody, TrioRequest
from werkzeug.exceptions import RequestEntityTooLarge

from eyas.conversations.attachments import MAX_ATTACHMENT_BYTES
from eyas.errors import Refusal

# The margin is for the multipart framing around a file.
LARGEST_BODY = MAX_ATTACHMENT_BYTES + 2**16
MOST_PARTS = 16
# Of one user's requests that are under way. An upload waits on the disk, and any other body in memory.
MOST_UPLOADING, MOST_SENDING = 2**30, 128 * 2**20
# So that a user whose share is used up can still say Stop.
ALWAYS_TAKEN = 2**16


class _Body(TrioBody):
    """Quart limits only what is unread, which lets a body with no stated length go on for ever."""

    received = 0
    # Those that share one limit with it, itself too.
    group: Collection["_Body"] = ()
    share = 0

    def append(self, data: bytes) -> None:
        super().append(data)
        self.received += len(data)
        if self.received > LARGEST_BODY:
            self._must_raise = RequestEntityTooLarge()
        elif self.received > ALWAYS_TAKEN and sum(one.received for one in self.group) > self.share:
            message = "Too many large requests of yours are under way. Send this one when they have ended."
            self._must_raise = Refusal(429, "too_much_at_once", message, retryAfter=1)


class LimitedRequest(TrioRequest):
    body_class = _Body


class Shares:
    def __init__(self) -> None:
        self._groups: defaultdict[tuple[str, bool], set[_Body]] = defaultdict(set)

    @contextmanager
    def charging(self, user_id: str, request: Request, *, is_upload: bool) -> Iterator[None]:
        body, group = request.body, self._groups[user_id, is_upload]
        assert isinstance(body, _Body)
        body.group, body.share = group, MOST_UPLOADING if is_upload else MOST_SENDING
        group.add(body)
        try:
            yield
        finally:
            group.remove(body)
            body.group = ()
