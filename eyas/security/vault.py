"""Encrypts secrets with the installation's master key, so that a copy of the database gives none away."""

import secrets
from pathlib import Path

from nacl.exceptions import CryptoError
from nacl.secret import Aead

from eyas.errors import StartError
from eyas.store.storage import StoreUnavailable
from eyas.whole_files import write_whole

LOST_KEY = "Put the original back. If it is lost, `eyas forget-secrets` keeps all but the secrets."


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
        return bytes(cipher.encrypt(secret.encode(), name.encode()))

    def unseal(self, name: str, sealed: bytes) -> str:
        try:
            return self._cipher().decrypt(sealed, name.encode()).decode()
        except (OSError, ValueError, CryptoError):
            raise self.wrong_key() from None

    def _cipher(self) -> Aead:
        # libsodium's, because loading `cryptography` would add a tenth to the daemon's memory.
        return Aead(bytes.fromhex(self._key_file.read_text("utf-8-sig")))
