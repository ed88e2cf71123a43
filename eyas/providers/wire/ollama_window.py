"""The window that Ollama is to load a model with.

Its default depends on the machine's memory and on settings that no route shows, so naming a window can as well
shrink it. One is named only after the server has said what the model runs with. A change reloads the model.
"""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from eyas.conversations.blocks import Block, Image, Text, ToolCall, ToolResult
from eyas.providers.failures import ProviderError
from eyas.providers.http.client import HttpClient
from eyas.providers.request import ModelRequest
from eyas.providers.wire import effort
from eyas.providers.wire.adapter import Adapter

SMALLEST_DEFAULT = 4096
_ROOM_FOR_THE_ANSWER = 2048
_ROOM_FOR_THINKING = 4096
_BYTES_PER_TOKEN = 3
_TOKENS_PER_MESSAGE = 5
_TOKENS_PER_IMAGE = 1500


class _Running(Struct):
    name: str = ""
    context_length: int = 0


class _Processes(Struct):
    models: list[_Running] | None = None


async def fitted(http: HttpClient, adapter: Adapter, request: ModelRequest) -> ModelRequest:
    """With room for the prompt, by a rough count, and for the answer."""
    if request.facts.remote or (needed := _tokens_needed(request)) <= SMALLEST_DEFAULT:
        return request
    running = await _running_window(http, adapter, request.model)
    # Naming the present window keeps the model loaded, where an earlier request has widened it.
    return replace(request, window=running if running >= needed else max(running, _at_least(needed, request)))


async def widened(http: HttpClient, adapter: Adapter, request: ModelRequest) -> ModelRequest:
    """After the server has found the prompt too long: its count is the true one."""
    if request.facts.remote:
        return request
    running = await _running_window(http, adapter, request.model)
    if request.window and 0 < running < request.window:
        return request  # It was given less than it asked for, so that is all there is.
    refused = request.window or running or SMALLEST_DEFAULT
    wider = _at_least(refused + 1, request)
    return replace(request, window=wider) if wider > refused else request


def _at_least(tokens: int, request: ModelRequest) -> int:
    """In powers of two, so that a growing conversation seldom reloads its model."""
    window = 1 << (tokens - 1).bit_length()
    return min(window, request.facts.context_window or window)


async def _running_window(http: HttpClient, adapter: Adapter, model: str) -> int:
    """Zero where the server does not say."""

    async def ask() -> int | None:
        running = (await http.json(adapter.get("/api/ps"), _Processes)).models or ()
        return next((row.context_length for row in running if row.name in (model, f"{model}:latest")), None)

    try:
        if (window := await ask()) is None:
            # With no prompt, this only loads the model, with the server's default.
            await http.json(adapter.post("/api/generate", {"model": model, "stream": False}), dict)
            window = await ask()
    except ProviderError as error:
        if error.kind == "network":
            raise
        return 0  # If it is more than a missing route, the request itself will show it.
    return window or 0


def _tokens_needed(request: ModelRequest) -> int:
    size = len(request.system.encode()) + len(msgspec.json.encode(request.tools))
    size += sum([_size(block) for message in request.messages for block in message.blocks])
    answer = (request.max_tokens or _ROOM_FOR_THE_ANSWER) + _ROOM_FOR_THINKING * effort.thinks(request)
    return size // _BYTES_PER_TOKEN + _TOKENS_PER_MESSAGE * len(request.messages) + answer


def _size(block: Block) -> int:
    if isinstance(block, Text):
        return len(block.text.encode())
    if isinstance(block, ToolResult):
        return len(block.output.encode())
    if isinstance(block, ToolCall):
        return len(msgspec.json.encode(block.input))
    return _TOKENS_PER_IMAGE * _BYTES_PER_TOKEN if isinstance(block, Image) else 0
