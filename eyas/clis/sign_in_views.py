"""A CLI's sign-in, as the API shows it."""

from typing import Literal, TypeAlias

from eyas.record import Record

SignInState: TypeAlias = Literal["pending", "succeeded", "failed", "expired", "cancelled"]


class SignInSession(Record, frozen=True):
    state: SignInState
    expires_at: str
    verification_url: str | None = None
    user_code: str | None = None
    # What the CLI printed, where no link was found in it.
    raw_prompt: str | None = None
    error: str | None = None


class SignInView(Record, frozen=True):
    signed_in: bool
    method: Literal["device", "apiKey"] | None
    api_key_supported: bool
    api_key_stored: bool
    # The last device sign-in since EYAS started.
    session: SignInSession | None
