"""Names and passwords: what is allowed, and how they are compared."""

import unicodedata

import argon2
import trio

from eyas.errors import invalid

MIN_PASSWORD_LENGTH = 8
MAX_USERNAME_LENGTH = 64

_hasher = argon2.PasswordHasher()


def username_key(username: str) -> str:
    return unicodedata.normalize("NFKC", username).strip().casefold()


def clean_username(username: str) -> str:
    username = username.strip()
    if not (0 < len(username) <= MAX_USERNAME_LENGTH and username.isprintable()):
        raise invalid("username", f"A name has 1 to {MAX_USERNAME_LENGTH} printable characters.")
    return username


async def hash_password(password: str) -> str:
    if len(password) < MIN_PASSWORD_LENGTH:
        raise invalid("password", f"A password needs at least {MIN_PASSWORD_LENGTH} characters.")
    return await trio.to_thread.run_sync(_hasher.hash, _normal(password))


async def matches(password_hash: str | None, password: str) -> bool:
    """With no hash it takes as long as with one, so that timing does not tell which names exist."""
    if password_hash is None:
        await trio.to_thread.run_sync(_hasher.hash, password)
        return False
    try:
        return await trio.to_thread.run_sync(_hasher.verify, password_hash, _normal(password))
    except argon2.exceptions.VerificationError:
        return False


def _normal(password: str) -> str:
    """Keyboards differ in how they compose an accent."""
    return unicodedata.normalize("NFKC", password)
