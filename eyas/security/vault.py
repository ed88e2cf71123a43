"""Encrypts secrets with the installation's master key, so that a copy of the database gives none away."""

import secrets
from pathlib import Path
from typing import TYPE_CHECKING

from eyas.errors import StartError
from eyas.home import write_whole
from eyas.store.storage import StoreUnavailable

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

LOST_KEY = "Put the original back. If it is lost, `eyas forget-secrets` keeps all but the secrets."

_NONCE_BYTES = 12


class Vault:
    def __init__(self, key_file: Path) -> None:
        self._key_file = key_file

    def has_key(self) -> bool:
        return self._key_file.is_symlink() or self._key_file.exists()

    def create_key(self) -> None:
        write_whole(self._key_file, secrets.token_hex(32).encode())

    def wrong_key(self) -> StartError:
        return StartError(f"{self._key_file} is missing, or is not the key to the stored secrets. {LOST_KEY}")

    def seal(self, name: str, secret: str) -> bytes:
        """The name is sealed in too, so that one secret cannot be passed off as another."""
        try:
            cipher = self._cipher()
        except (OSError, ValueError):
            raise StoreUnavailable(f"{self._key_file.name} is missing from the data folder, or damaged") from None
        nonce = secrets.token_bytes(_NONCE_BYTES)
        return nonce + cipher.encrypt(nonce, secret.encode(), name.encode())

    def unseal(self, name: str, sealed: bytes) -> str:
        from cryptography.exceptions import InvalidTag

        try:
            return self._cipher().decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], name.encode()).decode()
        except (OSError, ValueError, InvalidTag):
            raise self.wrong_key() from None

    def _cipher(self) -> "AESGCM":
        # It takes 5 MB, which an installation without keys never needs.
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        return AESGCM(bytes.fromhex(self._key_file.read_text("utf-8-sig")))
