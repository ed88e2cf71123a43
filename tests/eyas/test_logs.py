import json
import logging

from eyas.logs import JsonFormatter


def test_a_line_has_types_and_frames_but_no_messages_or_arguments():
    secret = "marma" + "lade"
    try:
        raise ExceptionGroup(secret, [ValueError(secret), KeyError(secret)]) from None
    except ExceptionGroup as error:
        fields = {"msg": "failed for %s", "args": (secret,), "exc_info": (None, error, None), "turn": "t1"}
    line = JsonFormatter().format(logging.makeLogRecord({**fields, "levelname": "ERROR"}))
    assert secret not in line
    assert json.loads(line)["turn"] == "t1"
    assert [error["type"] for error in json.loads(line)["errors"]] == ["ValueError", "KeyError"]
