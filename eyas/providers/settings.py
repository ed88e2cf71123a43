"""What an admin sets on a provider, taken as people paste it."""

from typing import Annotated, Literal, TypeAlias
from urllib.parse import urlsplit

from msgspec import UNSET, Meta, UnsetType

from eyas.errors import invalid
from eyas.record import Record

Protocol: TypeAlias = Literal["chat", "responses", "anthropic", "gemini", "ollama"]

# They come along when a value is copied from a page or a chat.
_STRAY = " \t\r\n\"'\u00a0\u200b\u200e\u200f\ufeff"


class AddedEndpoint(Record, frozen=True):
    name: str
    protocol: Protocol
    base_url: str


class NewEndpoint(Record, frozen=True):
    name: Annotated[str, Meta(max_length=60)]
    base_url: Annotated[str, Meta(max_length=2048)]
    protocol: Protocol = "chat"
    api_key: Annotated[str, Meta(max_length=8192)] | None = None


class ProviderSettings(Record, frozen=True, omit_defaults=True):
    """None stands for the provider's default."""

    enabled: bool | None = None
    base_url: str | None = None
    max_concurrent: int | None = None
    added: AddedEndpoint | None = None


class ProviderPatch(Record, frozen=True):
    """Null, or an empty string, takes a setting back."""

    enabled: bool | UnsetType = UNSET
    api_key: Annotated[str, Meta(max_length=8192)] | UnsetType | None = UNSET
    base_url: Annotated[str, Meta(max_length=2048)] | UnsetType | None = UNSET
    max_concurrent: Annotated[int, Meta(ge=1, le=100_000)] | UnsetType | None = UNSET


def clean_key(pasted: str | None) -> str | None:
    key = (pasted or "").strip(_STRAY).removeprefix("Bearer ")
    if not (key.isascii() and key.isprintable()) or " " in key:
        raise invalid("apiKey", "A key has no spaces, line breaks or accents inside it. Copy it again.")
    return key or None


def clean_url(pasted: str | None, field: str = "baseUrl") -> str | None:
    url = (pasted or "").strip(_STRAY).rstrip("/").removesuffix("/chat/completions")
    if not url:
        return None
    try:
        parts = urlsplit(url)
        well_formed = parts.scheme in ("http", "https") and (parts.hostname or "").encode("idna") and parts.port != 0
    except ValueError:
        well_formed = False
    if not (well_formed and url.isascii() and url.isprintable()) or " " in url:
        raise invalid(field, "Give an address such as https://example.com/v1 or http://localhost:8000/v1.")
    if "@" in parts.netloc or "?" in url or "#" in url:
        raise invalid(field, "Leave the login and the query out of the address. The key has its own field.")
    return url
