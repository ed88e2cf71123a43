"""Turns a provider's many ways of failing into one kind, one code, and whether to try again."""

import random
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any

import msgspec

from eyas.conversations.outcome import ErrorKind, TurnError
from eyas.security.hiding import hidden

MAX_ATTEMPTS = 3
LONGEST_WAIT = 30.0
DETAIL_LENGTH = 2000

_OVERFLOW = re.compile(
    r"context[_ ](length|size|window|limit)|prompt is too long|maximum (prompt length|number of tokens)"
    r"|too many (input )?tokens|exceeded model token limit",
    re.IGNORECASE,
)
_NO_TOOLS = re.compile(
    r"not support (tool|function)|tool.?(use|calling).{0,20}not supported"
    r"|enable-auto-tool-choice|that support tool use",
    re.IGNORECASE,
)
_NO_CREDIT = re.compile(
    r"insufficient[_ ](quota|balance|credits)|credit balance is too low|specified (workspace )?API usage limits"
    r"|billing_error",
    re.IGNORECASE,
)
_BAD_KEY = re.compile(r"api[_ ]key[_ ](not valid|invalid)|(invalid|incorrect)[_ ]api[_ ]key", re.IGNORECASE)
# An error inside a stream has no status of its own; these words in it stand for one.
_STATUS_BY_WORD = {
    "rate_limit": 429,
    "overloaded": 529,
    "authentication": 401,
    "permission": 403,
    "invalid_request": 400,
    "timeout": 504,
    "server_error": 500,
    "api_error": 500,
}


class ProviderError(Exception):
    def __init__(
        self,
        kind: ErrorKind,
        code: str,
        detail: str,
        *,
        passing: bool = False,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(code)
        self.kind: ErrorKind = kind
        self.code = code
        self.detail = detail
        # The same request may well succeed a moment later.
        self.passing = passing
        self.retry_after = retry_after
        # Of the HTTP response, if there was one.
        self.status: int | None = None

    def without(self, secret: str | None) -> "ProviderError":
        """Some servers quote the key that they refuse. A stand-in such as "x" is no secret."""
        if secret and len(secret) >= 6:
            self.detail = hidden(self.detail, [secret], "[key]", may_be_cut=True)
        return self

    def as_turn_error(self) -> TurnError:
        return TurnError(self.kind, self.code, self.detail[:DETAIL_LENGTH])


def from_response(status: int, headers: Mapping[str, str], body: bytes) -> ProviderError:
    text = body.decode(errors="replace")
    try:
        message = _message(msgspec.json.decode(body)) or text
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        message = text
    if 300 <= status < 400:
        message = f"The server points to {headers.get('location')}. Set that as the provider's address."
    error = _classify(status, text, f"HTTP {status}: {message.strip()}")
    error.status, error.retry_after = status, _wait_hint(headers, text)
    if headers.get("x-should-retry") in ("true", "false"):
        error.passing = headers["x-should-retry"] == "true"
    return error


def from_stream(reported: Any) -> ProviderError:
    """An error that came under status 200."""
    text = msgspec.json.encode(reported).decode()
    codes = [reported.get("code"), reported.get("status_code")] if isinstance(reported, dict) else []
    status = next((code for code in codes if isinstance(code, int) and 400 <= code < 600), None)
    status = status or next((code for word, code in _STATUS_BY_WORD.items() if word in text.lower()), 0)
    return _classify(status, text, _message(reported) or text)


def retry_wait(error: ProviderError, attempts_made: int) -> float | None:
    """Seconds until the next attempt, or None when there is to be none."""
    if not error.passing or attempts_made >= MAX_ATTEMPTS:
        return None
    if error.retry_after is None:
        return 0.5 * 2.0 ** (attempts_made - 1) * random.uniform(0.75, 1.0)
    return error.retry_after if error.retry_after <= LONGEST_WAIT else None


def _classify(status: int, text: str, detail: str) -> ProviderError:
    if status == 402 or _NO_CREDIT.search(text):
        return ProviderError("rate_limit", "no_credit", detail)
    if status == 429:
        return ProviderError("rate_limit", "rate_limited", detail, passing=True)
    if status in (401, 403) or _BAD_KEY.search(text):
        return ProviderError("auth", "provider_auth", detail)
    if status == 413 or _OVERFLOW.search(text):
        return ProviderError("rejected", "context_overflow", detail)
    if status < 500 and _NO_TOOLS.search(text):
        return ProviderError("rejected", "tools_unsupported", detail)
    if status in (408, 504):
        return ProviderError("timeout", "provider_timeout", detail, passing=True)
    if status >= 500 or status == 409:
        return ProviderError("overloaded", "provider_unavailable", detail, passing=True)
    if status:
        return ProviderError("rejected", "provider_rejected", detail)
    return ProviderError("other", "provider_error", detail)


def _message(reported: Any) -> str | None:
    match reported:
        case str():
            return reported
        case {"message": str(message), "metadata": {"raw": str(upstream)}}:
            return f"{message}: {upstream}"
        case {"error": dict(inner)} | [inner, *_]:
            return _message(inner)
        case {"message": str(message)} | {"error": str(message)} | {"detail": str(message)}:
            return message
    return None


def _wait_hint(headers: Mapping[str, str], body: str) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if re.fullmatch(r"\d+(\.\d+)?", headers.get(name, "")):
            return float(headers[name]) * unit
    if delay := re.search(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"', body):
        return float(delay[1])
    try:
        return max(0.0, parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time())
    except (ValueError, OverflowError):
        return None
