"""Gives whatever goes wrong in a request the one shape that clients are promised."""

import errno
import logging

from werkzeug.exceptions import HTTPException

from actors.runtime import ActorError
from eyas.conversations.attachments import MAX_ATTACHMENT_BYTES
from eyas.errors import Refusal, too_large
from eyas.store.files import is_damage

log = logging.getLogger(__name__)


def as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, HTTPException):
        if error.code == 413:
            return too_large("file", MAX_ATTACHMENT_BYTES)
        return Refusal(error.code or 400, error.name.lower().replace(" ", "_"), f"{error.name}.")
    if isinstance(error, ActorError):
        return Refusal(503, "restarting", "A part of EYAS is restarting or stopping. Try again.", retryAfter=1)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS):
        return Refusal(503, "disk_unavailable", f"Nothing was saved: {error.strerror}.", cause=error.strerror)
    if is_damage(error):
        log.error("database_damaged")
        return Refusal(503, "database_damaged", "The database is damaged. Run `eyas doctor` on the daemon's host.")
    log.error("request_failed", exc_info=error)
    return Refusal(500, "internal_error", "Something went wrong in EYAS. Its log has the details.")
