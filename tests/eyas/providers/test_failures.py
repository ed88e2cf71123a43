import json
import time
from email.utils import formatdate

import pytest

from eyas.providers.failures import MAX_ATTEMPTS, from_response, from_stream, retry_wait


def refused(status, message="No", headers=None, **fields):
    return from_response(status, headers or {}, json.dumps({"error": {"message": message, **fields}}).encode())


@pytest.mark.parametrize(
    ("error", "code", "passing"),
    [
        (refused(400), "provider_rejected", False),
        (refused(403), "provider_auth", False),
        (refused(400, "API key expired.", details=[{"reason": "API_KEY_INVALID"}]), "provider_auth", False),
        (refused(402), "no_credit", False),
        (refused(429, code="insufficient_quota"), "no_credit", False),
        (refused(400, "You have reached your specified API usage limits."), "no_credit", False),
        (refused(429, "Too many tokens per minute"), "rate_limited", True),
        (refused(400, code="context_length_exceeded"), "context_overflow", False),
        (refused(408), "provider_timeout", True),
        (refused(529), "provider_unavailable", True),
        (refused(500, headers={"x-should-retry": "false"}), "provider_unavailable", False),
        (from_stream({"type": "overloaded_error", "message": "Overloaded"}), "provider_unavailable", True),
        (from_stream({"code": 429, "message": "Later"}), "rate_limited", True),
        (from_stream("the runner stopped"), "provider_error", False),
    ],
)
def test_what_a_failure_means(error, code, passing):
    assert (error.code, error.passing) == (code, passing)


@pytest.mark.parametrize(
    "body",
    [b'{"error": "Why"}', b'[{"error": {"message": "Why"}}]', b'{"detail": "Why"}', b'{"message": "Why"}', b"Why\n"],
)
def test_the_message_is_found_in_any_shape(body):
    assert from_response(400, {}, body).detail == "HTTP 400: Why"


@pytest.mark.parametrize(
    ("error", "wait"),
    [
        (refused(429, headers={"retry-after-ms": "1500", "retry-after": "9"}), 1.5),
        (refused(429, headers={"retry-after": "2.5"}), 2.5),
        (refused(429, details=[{"retryDelay": "12.4s"}]), 12.4),
        (refused(429, headers={"retry-after": "86400"}), None),
        (refused(401, headers={"retry-after": "1"}), None),
    ],
)
def test_only_a_short_wait_is_waited_for(error, wait):
    assert retry_wait(error, 1) == wait


def test_a_wait_as_a_date():
    error = refused(503, headers={"retry-after": formatdate(time.time() + 20, usegmt=True)})
    assert 15 < retry_wait(error, 1) <= 20


def test_attempts_back_off_and_end():
    error = refused(429, headers={"retry-after": "soon"})
    assert 0 < retry_wait(error, 1) < retry_wait(error, 2) <= 1
    assert retry_wait(error, MAX_ATTEMPTS) is None
