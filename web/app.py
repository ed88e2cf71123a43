"""Puts the Quart application together."""

import trio
from quart import Response
from quart_trio import QuartTrio
from werkzeug.exceptions import HTTPException
from werkzeug.routing import BaseConverter

from actors.context import Context
from eyas.conversations.attachments import MAX_ATTACHMENT_BYTES
from web import page, websocket
from web.api import (
    accounts,
    admin,
    agents,
    autonomy,
    bridge,
    clis,
    conversations,
    mcp,
    mcp_server,
    memory,
    meta,
    privacy,
    projects,
    providers,
    raw,
    routing,
    sign_in,
)
from web.failures import as_refusal
from web.routes import BODY_TIMEOUT, json_response

AREAS = (
    meta.area,
    accounts.area,
    providers.area,
    clis.area,
    bridge.area,
    routing.area,
    raw.area,
    privacy.area,
    conversations.area,
    agents.area,
    projects.area,
    sign_in.area,
    autonomy.area,
    memory.area,
    mcp.area,
    mcp_server.area,
    admin.area,
)


class _AnyText(BaseConverter):
    """A model's id may hold slashes, and even begin with one."""

    regex = ".+?"
    part_isolating = False
    weight = 200


def create_app(context: Context, closing: trio.Event) -> QuartTrio:
    app = QuartTrio(__name__, static_folder=None)
    # The margin is for the multipart framing around a file.
    app.config.update(RESPONSE_TIMEOUT=None, BODY_TIMEOUT=BODY_TIMEOUT, MAX_CONTENT_LENGTH=MAX_ATTACHMENT_BYTES + 2**16)
    app.extensions.update(eyas=context, closing=closing, areas=AREAS)
    app.url_map.converters["text"] = _AnyText
    app.url_map.merge_slashes = False
    for blueprint in (*(area.blueprint for area in AREAS), mcp_server.blueprint, websocket.blueprint, page.blueprint):
        app.register_blueprint(blueprint)
    app.register_error_handler(Exception, _error_response)
    return app


async def _error_response(error: Exception) -> Response:
    if isinstance(error, HTTPException) and error.code == 404 and page.is_page_address():
        return await page.shell()
    refusal = as_refusal(error)
    response = json_response(refusal.body(), refusal.status)
    if wait := refusal.values.get("retryAfter"):
        response.headers["Retry-After"] = str(wait)
    return response
