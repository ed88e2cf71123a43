"""Searches the web, through the service that an admin has set."""

import html
import re
from typing import Annotated
from urllib.parse import urlencode

import msgspec
import trio
from msgspec import Meta, Struct

from eyas.privacy.clipping import broken_off, head
from eyas.security.hiding import SHORTEST_PIECE, hidden
from eyas.tools.tool import Intent, Output, SearchEndpoint, ToolContext, ToolError, tool

TIMEOUT = 30.0
MAX_RESULTS = 10


class SearchInput(Struct, frozen=True, forbid_unknown_fields=True):
    query: Annotated[str, Meta(min_length=1, max_length=400, description="What to search for.")]


class _Result(Struct):
    url: str | None = None
    title: str | None = None
    # SearXNG's and Brave's names for the excerpt.
    content: str | None = None
    description: str | None = None


class _Answer(Struct):
    results: list[_Result] = []
    web: "_Answer | None" = None


@tool("web", lambda _: Intent())
async def web_search(context: ToolContext, call: SearchInput) -> Output:
    """Search the web. Gives titles, addresses and excerpts."""
    from eyas.tools.web.client import get_trusted

    if (endpoint := context.web_search) is None:
        raise ToolError("No search service is set up. An admin can add a SearXNG or Brave endpoint.")
    try:
        with trio.fail_after(TIMEOUT):
            page = await get_trusted(*_search_request(endpoint, call.query))
    except trio.TooSlowError:
        raise ToolError(f"The search service did not answer within {TIMEOUT:g} s.") from None
    if page.status != 200:
        raise ToolError(f"The search service answered HTTP {page.status}. {_remedy(endpoint, page.status)}")
    try:
        answer = msgspec.json.decode(page.body, type=_Answer)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise ToolError("The search service did not answer with results. An admin should check its address.") from None
    results = [result for result in (answer.web or answer).results if result.url][:MAX_RESULTS]
    found = "\n\n".join(_entry(number, result) for number, result in enumerate(results, 1))
    keys = [key] if len(key := endpoint.api_key or "") >= SHORTEST_PIECE else []
    return Output(hidden(found, keys, "[key]", may_be_cut=True) or "No results.")


def _search_request(endpoint: SearchEndpoint, query: str) -> tuple[str, dict[str, str]]:
    """The admin may have given the server's address, or that of its API."""
    base, headers = endpoint.url.partition("?")[0].rstrip("/"), {"accept": "application/json"}
    if endpoint.kind == "searxng":
        if endpoint.api_key:
            headers["authorization"] = f"Bearer {endpoint.api_key}"
        return f"{base.removesuffix('/search')}/search?{urlencode({'q': query, 'format': 'json'})}", headers
    base = base.removesuffix("/web/search").removesuffix("/res/v1")
    parameters = urlencode({"q": query, "count": MAX_RESULTS, "text_decorations": "false"})
    return f"{base}/res/v1/web/search?{parameters}", {**headers, "x-subscription-token": endpoint.api_key or ""}


def _remedy(endpoint: SearchEndpoint, status: int) -> str:
    if status == 429:
        return "It is asked too often; try again later."
    if status == 403 and endpoint.kind == "searxng":
        return "An admin has to add `json` to `search.formats` in its settings.yml."
    return "An admin should check its address and key."


def _entry(number: int, result: _Result) -> str:
    def plain(text: str | None) -> str:
        whole = " ".join(html.unescape(re.sub(r"</?strong>", "", (text or "")[:10_000])).split())
        return head(broken_off(whole) if len(text or "") > 10_000 else whole, 600)

    excerpt = plain(result.content or result.description)
    return f"{number}. {plain(result.title)}\n{head(result.url or '', 1000)}\n{excerpt}".rstrip()
