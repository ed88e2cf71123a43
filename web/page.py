"""Serves the built page. Any address that is not the API's gets its shell, and the page routes from there."""

import mimetypes
from pathlib import Path

import trio
from quart import Blueprint, Response, has_request_context, request

from eyas.errors import Refusal, not_found
from web.proxy import base_path

BUILT = Path(__file__).parent / "ui" / "dist"

# Nothing loads from another host, so not even a model's text that slips past the sanitiser can call out.
CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; font-src 'self'; "
    "connect-src 'self'; frame-src 'self'; manifest-src 'self'; base-uri 'self'; form-action 'self'; "
    "frame-ancestors 'none'"
)

blueprint = Blueprint("page", __name__)


def is_page_address() -> bool:
    reserved = ("api", "assets", "ws", "mcp", "metrics", ".well-known")
    return has_request_context() and request.method in ("GET", "HEAD") and request.path.split("/")[1] not in reserved


@blueprint.get("/")
async def shell() -> Response:
    try:
        html = await trio.Path(BUILT / "index.html").read_bytes()
    except FileNotFoundError:
        raise Refusal(500, "page_not_built", "The page is not built. Run `make page`.") from None
    headers = {"Content-Security-Policy": CONTENT_SECURITY_POLICY, "Cache-Control": "no-cache"}
    return Response(
        html.replace(b'="/assets/', f'="{base_path()}/assets/'.encode()), headers=headers, mimetype="text/html"
    )


@blueprint.get("/assets/<name>")
async def asset(name: str) -> Response:
    """A name holds its content's hash, so it may be kept for good."""
    if name == "index.html" or name not in {file.name for file in await trio.Path(BUILT).glob("*")}:
        raise not_found("asset")
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if name.endswith(".html"):
        # A frame's document never runs as the page, even where it is opened by itself.
        headers["Content-Security-Policy"] = "sandbox allow-scripts; frame-ancestors 'self'"
    file = trio.Path(BUILT / name)
    for encoding, suffix in (("br", "br"), ("gzip", "gz")):
        if request.accept_encodings[encoding] and await (packed := trio.Path(BUILT / f"{name}.{suffix}")).exists():
            file, headers["Content-Encoding"] = packed, encoding
            break
    return Response(await file.read_bytes(), headers=headers, mimetype=mimetypes.guess_type(name)[0])
