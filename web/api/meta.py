"""Routes about the daemon itself."""

from typing import Any

import trio

from eyas.record import Record
from web.proxy import base_path
from web.routes import Area

area = Area()


class Health(Record, frozen=True):
    status: str


@area.route("GET", "/health", "public")
async def health() -> Health:
    """Answers once the daemon serves."""
    return Health("ok")


@area.route("GET", "/openapi.json", "signed_in")
async def openapi() -> dict[str, Any]:
    """This description."""
    return await trio.to_thread.run_sync(_described) | {"servers": [{"url": base_path() or "/"}]}


def _described() -> dict[str, Any]:
    """It imports every area."""
    from web.openapi import describe

    return describe()
