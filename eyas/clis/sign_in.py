"""Signing a CLI in with a device code: what its profile has to tell, and what its login command says."""

import re
from abc import abstractmethod
from pathlib import Path
from typing import ClassVar

from msgspec import Struct

from eyas.clis.acp.profile import AcpProfile
from eyas.clis.profile import Setup, Site

_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|[\x00-\x08\x0b-\x1f]")
_LINK = re.compile(r"https?://[^\s\"'<>]+")
_CODE = re.compile(r"(?:user_code=|\bcode\b[^\n:/]*:\s*)([A-Z0-9]{3,}(?:-[A-Z0-9]+)*)\b")
SHOWN = 2000


class DeviceProfile(AcpProfile):
    # Below its lasting home, the folder of the sign-in.
    sign_in_folder: ClassVar[str]
    # Whether the sign-in card offers an API key instead.
    takes_api_key: ClassVar[bool] = False

    @abstractmethod
    def has_device_sign_in(self, site: Site) -> bool: ...

    @abstractmethod
    def login(self, site: Site) -> Setup:
        """It runs in a HOME of its own, so that one that fails leaves nothing."""

    @abstractmethod
    def credentials(self, run: Path) -> dict[str, bytes]:
        """What to keep of a login that succeeded, by its name in `sign_in_folder`. Raises OSError."""

    def signed_in(self, site: Site) -> bool:
        return bool(site.api_key) or self.has_device_sign_in(site)


class Said(Struct, frozen=True):
    link: str | None
    code: str | None
    text: str

    @property
    def last_line(self) -> str:
        return self.text.rpartition("\n")[2].strip()


def said(output: bytes) -> Said:
    """Of its whole lines. A CLI may replace a code that has expired, so the last one counts."""
    text = _ESCAPES.sub("", output.decode(errors="replace")).rpartition("\n")[0].strip()
    links, codes = _LINK.findall(text), _CODE.findall(text)
    code = codes[-1] if codes else None
    link = next((link for link in reversed(links) if code and code in link), links[-1] if links else None)
    return Said(link, code, text[-SHOWN:])
