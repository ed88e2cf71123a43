"""A backup's envelope: one line, a salt, and a Cobblestone-256 stream (c2sp.org/chunked-encryption)."""

import io
import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from argon2.low_level import Type, hash_secret_raw
from cryptography.cobblestone import Cobblestone256Decryptor, Cobblestone256Encryptor
from cryptography.exceptions import InvalidTag

from eyas.errors import StartError

SIGNATURE = b"EYAS backup "
FIRST_LINE = SIGNATURE + b"1\n"
SALT_BYTES = 16
# The stream begins with a commitment to its key, which tells a wrong passphrase from damage further on.
COMMITMENT_BYTES = 56
PIECE = 2**20


class Damaged(StartError):
    def __init__(self) -> None:
        super().__init__("The backup is cut off or damaged. Copy it again, or use an earlier one.")


@contextmanager
def sealing(file: IO[bytes], passphrase: str) -> Iterator[IO[bytes]]:
    salt = secrets.token_bytes(SALT_BYTES)
    file.write(FIRST_LINE + salt)
    encryptor = Cobblestone256Encryptor(_key(passphrase, salt), FIRST_LINE)
    with io.BufferedWriter(_Sealer(file, encryptor), PIECE) as plain:
        yield plain
    file.write(encryptor.finalize())


def require_backup(file: IO[bytes]) -> None:
    """Reads the first line."""
    if (line := file.read(len(FIRST_LINE))) == FIRST_LINE:
        return
    if FIRST_LINE.startswith(line):
        raise Damaged
    if line.startswith(SIGNATURE):
        raise StartError("The backup was written by a newer EYAS. Upgrade EYAS.")
    raise StartError("This file is not a backup. Name one that `eyas backup` wrote.")


def unsealing(file: IO[bytes], passphrase: str) -> IO[bytes]:
    """From behind the first line. Only reading it to its end proves that nothing is missing."""
    salt, commitment = file.read(SALT_BYTES), file.read(COMMITMENT_BYTES)
    if len(commitment) < COMMITMENT_BYTES:
        raise Damaged
    decryptor = Cobblestone256Decryptor(_key(passphrase, salt), FIRST_LINE)
    try:
        decryptor.update(commitment)
    except InvalidTag:
        raise StartError("The passphrase is wrong. Give the one that this backup was made with.") from None
    return io.BufferedReader(_Unsealer(file, decryptor), PIECE)


def _key(passphrase: str, salt: bytes) -> bytes:
    """With the second set of parameters that RFC 9106 recommends."""
    secret = unicodedata.normalize("NFKC", passphrase).encode(errors="surrogateescape")
    return hash_secret_raw(secret, salt, time_cost=3, memory_cost=2**16, parallelism=4, hash_len=32, type=Type.ID)


class _Sealer(io.RawIOBase):
    def __init__(self, file: IO[bytes], encryptor: Cobblestone256Encryptor) -> None:
        self._file, self._encryptor = file, encryptor

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._file.write(self._encryptor.update(data))
        return len(data)


class _Unsealer(io.RawIOBase):
    def __init__(self, file: IO[bytes], decryptor: Cobblestone256Decryptor) -> None:
        self._file, self._decryptor = file, decryptor
        self._plain = io.BytesIO()
        self._has_ended = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not (count := self._plain.readinto(buffer)) and not self._has_ended:
            piece = self._file.read(PIECE)
            self._has_ended = not piece
            try:
                self._plain = io.BytesIO(self._decryptor.update(piece) if piece else self._decryptor.finalize())
            except InvalidTag:
                raise Damaged from None
        return count
