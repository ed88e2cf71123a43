"""Puts the Quart application together."""

from functools import partial
from typing import Any

import trio
from quart import Request, Response
from quart.typing import ResponseTypes
from quart.wrappers import BaseRequestWebsocket
from quart_trio import QuartTrio
from werkzeug.exceptions import HTTPException
from werkzeug.routing import BaseConverter, MapAdapter

from actors.context import Context
from web import page, websocket
from web.areas import area_named, areas_for
from web.bodies import LARGEST_BODY, MOST_PARTS, LimitedRequest, Shares
from web.failures import as_refusal
from web.routes import BODY_TIMEOUT, PREFIX, json_response, serve
from web.socket_limits import LimitedSocket


class _AnyText(BaseConverter):
    """A model's id may hold slashes, and even begin with one."""

    regex = ".+?"
    part_isolating = False
    weight = 200


class _App(QuartTrio):
    request_class = LimitedRequest
    asgi_websocket_class = LimitedSocket  # type: ignore[assignment]

    def __init__(self) -> None:
        super().__init__(__name__, static_folder=None)
        self._mounted: set[str] = set()

    def create_url_adapter(self, request: BaseRequestWebsocket | None) -> MapAdapter | None:
        for name in areas_for(request.path) if request else ():
            if name not in self._mounted:
                self._mount(name)
        return super().create_url_adapter(request)

    async def handle_request(self, request: Request) -> ResponseTypes:
        """Without Quart's hooks and signals, which EYAS has no use for, and which every request would pay for."""
        async with self.request_context(request):
            try:
                if request.routing_exception:
                    raise request.routing_exception
                assert request.endpoint is not None and request.view_args is not None
                view: Any = self.view_functions[request.endpoint]
                response: Response = await view(**request.view_args)
                return response
            except Exception as error:
                return await self.make_response(await self.handle_user_exception(error))

    def _mount(self, name: str) -> None:
        for route in area_named(name).routes:
            view, endpoint = partial(serve, route), route.handler.__name__
            self.add_url_rule(
                PREFIX + route.path, endpoint, view, methods=[route.method], provide_automatic_options=False
            )
        self._mounted.add(name)


def create_app(context: Context, closing: trio.Event) -> QuartTrio:
    app = _App()
    app.config.update(RESPONSE_TIMEOUT=None, BODY_TIMEOUT=BODY_TIMEOUT, MAX_CONTENT_LENGTH=LARGEST_BODY)
    app.config.update(MAX_FORM_PARTS=MOST_PARTS)
    app.extensions.update(eyas=context, closing=closing, shares=Shares())
    app.url_map.converters["text"] = _AnyText
    app.url_map.merge_slashes = False
    app.register_blueprint(websocket.blueprint)
    app.register_blueprint(page.blueprint)
    app.add_url_rule("/mcp", "mcp", _standard_mcp, methods=["GET", "POST", "DELETE"], provide_automatic_options=False)
    app.add_url_rule("/metrics", "metrics", _metrics, provide_automatic_options=False)
    app.register_error_handler(Exception, _error_response)
    return app


async def _standard_mcp() -> Response:
    from web.api.mcp_server import standard

    return await standard()


async def _metrics() -> Response:
    from web.metrics import scrape

    return await scrape()


async def _error_response(error: Exception) -> Response:
    if isinstance(error, HTTPException) and error.code == 404 and page.is_page_address():
        return await page.shell()
    refusal = as_refusal(error)
    response = json_response(refusal.body(), refusal.status)
    if wait := refusal.values.get("retryAfter"):
        response.headers["Retry-After"] = str(wait)
    return response
