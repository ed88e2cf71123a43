"""One JSON object a line, on stderr.

An event is a fixed name with fields. An exception's message may quote a key or a user's text, so only its
type and its frames are written, and so are only the templates of other libraries' messages.
"""

import logging
import traceback
from collections.abc import Iterator
from pathlib import Path

import msgspec

from eyas.record import Record, timestamp

_BUILT_IN_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class Failure(Record, frozen=True):
    type: str
    # The outermost first.
    frames: list[str]


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": timestamp(),
            "level": record.levelname.lower(),
            "logger": record.name,
            "event": record.msg,
        }
        line |= {name: value for name, value in vars(record).items() if name not in _BUILT_IN_FIELDS}
        if record.exc_info and record.exc_info[1]:
            line["errors"] = list(failures_in(record.exc_info[1]))
        return msgspec.json.encode(line, enc_hook=lambda value: type(value).__name__).decode()


def failures_in(error: BaseException) -> Iterator[Failure]:
    if isinstance(error, BaseExceptionGroup):
        for inner in error.exceptions:
            yield from failures_in(inner)
        return
    frames = [
        f"{'/'.join(Path(frame.f_code.co_filename).parts[-2:])}:{line} {frame.f_code.co_name}"
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    yield Failure(type(error).__name__, frames)
    if error.__cause__ is not None:
        yield from failures_in(error.__cause__)


def configure_logs(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for package in ("eyas", "actors", "supervisors", "web"):
        logging.getLogger(package).setLevel(level.upper())
