"""Setting the endpoint of `web_search`."""

from typing import Literal

from msgspec import UNSET, UnsetType

from eyas.addresses import origin
from eyas.errors import invalid
from eyas.providers.settings import clean_key, clean_url
from eyas.tools.tool import SearchEndpoint

BRAVE = "https://api.search.brave.com"


def changed(
    old: SearchEndpoint | None,
    kind: Literal["searxng", "brave"] | None,
    typed_url: str | None,
    typed_key: str | UnsetType | None,
) -> SearchEndpoint | None:
    if kind is None:
        return None
    if not (url := clean_url(typed_url, "url") or (BRAVE if kind == "brave" else None)):
        raise invalid("url", "Give the address of your SearXNG.")
    kept = old.api_key if old and origin(old.url) == origin(url) else None
    key = kept if typed_key is UNSET else clean_key(typed_key)
    if kind == "brave" and key is None:
        raise invalid("apiKey", "Brave's search needs a key.")
    return SearchEndpoint(kind, url, key)


def with_key(old: SearchEndpoint | None, typed_key: str | None) -> SearchEndpoint | None:
    if old is None:
        if typed_key is not None:
            raise invalid("apiKey", "Choose a search service first.")
        return None
    return None if old.kind == "brave" and typed_key is None else changed(old, old.kind, old.url, typed_key)
