"""A CLI's runtime and isolation, as the API shows them."""

from collections.abc import Collection
from typing import Literal, TypeAlias

from eyas.conversations.outcome import TurnError
from eyas.record import Record

Drift: TypeAlias = Literal["match", "drift", "never-verified", "unknown-version"]


class FailedCheck(Record, frozen=True):
    check: str
    detail: str


class Runtime(Record, frozen=True):
    available: bool
    error: Literal["override-invalid", "not-found"] | None = None
    path: str | None = None
    version: str | None = None
    source: Literal["override", "host"] | None = None
    expected_version: str | None = None
    skew: bool = False


class HostCli(Record, frozen=True):
    """One on PATH that an override keeps from being used."""

    path: str
    version: str | None


class Proof(Record, frozen=True):
    version: str | None
    drift: Drift | None
    verified_at: str | None = None
    # No proof calls a real model.
    paid_canary: bool = False
    # The traps that fired when the installed version was last tried here.
    fired: tuple[str, ...] = ()


class IsolationView(Record, frozen=True, kw_only=True):
    provider_id: str
    status: Literal["verified", "violation", "unverified", "auth-required", "cannot-start"]
    # With the status `cannot-start`: how its last start failed.
    start_error: TurnError | None
    checks: list[FailedCheck]
    checked_at: str | None
    runtime: Runtime
    host_cli: HostCli | None
    signed_in: bool | None
    proof: Proof
    can_verify: bool
    # The npm package that installs it.
    package: str
    override_variable: str


def drift(installed: str | None, proven: Collection[str]) -> Drift:
    if not proven:
        return "never-verified"
    return "unknown-version" if installed is None else "match" if installed in proven else "drift"
