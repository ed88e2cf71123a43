"""The two servers that the conformance suite is pointed at."""

import http.client
import socket
import threading
from contextlib import contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import hypercorn.trio
import trio
from quart_trio import QuartTrio

from eyas.config import Server
from eyas.conversations.blocks import Image
from eyas.mcp.serving import ToolReply, UnknownTool
from eyas.providers.request import ToolDefinition
from web import mcp_http
from web.edge import Edge

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="
REPLIES = {
    "test_simple_text": ToolReply("This is a simple text response for testing."),
    "test_image_content": ToolReply("", (Image("image/png", data=PIXEL),)),
    "test_error_handling": ToolReply("This tool intentionally returns an error for testing", is_error=True),
    "json_schema_2020_12_tool": ToolReply("Done."),
}
RICH_SCHEMA = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "type": "object",
    "$defs": {"address": {"$anchor": "addressDef", "type": "object", "properties": {"city": {"type": "string"}}}},
    "properties": {"name": {"type": "string"}, "address": {"$ref": "#/$defs/address"}},
    "allOf": [{"anyOf": [{"required": ["phone"]}, {"required": ["email"]}]}],
    "if": {"required": ["name"]},
    "then": {"required": ["phone"]},
    "else": {"required": ["email"]},
    "additionalProperties": False,
}


class SampleHost:
    """The tools that the suite asks for by name."""

    instructions = ""

    async def list_tools(self):
        schemas = {"json_schema_2020_12_tool": RICH_SCHEMA}
        return [ToolDefinition(name, "A sample.", schemas.get(name, {"type": "object"})) for name in REPLIES]

    async def call_tool(self, name, arguments, meta):
        if name not in REPLIES:
            raise UnknownTool
        return REPLIES[name]


@contextmanager
def sample_server():
    """EYAS's protocol and transport code around the sample tools. Gives its URL."""
    app = QuartTrio(__name__)

    @app.route("/mcp", methods=["GET", "POST", "DELETE"])
    async def serve():
        return await mcp_http.serve(SampleHost())

    async def guarded(scope, receive, send):
        await (app if scope["type"] == "lifespan" else Edge(app, Server()))(scope, receive, send)

    listener, config, done = socket.create_server(("127.0.0.1", 0)), hypercorn.Config(), threading.Event()
    url, config.bind = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", f"fd://{listener.detach()}"
    config.graceful_timeout = 0
    stopped = partial(trio.to_thread.run_sync, done.wait)
    thread = threading.Thread(
        target=trio.run, args=[partial(hypercorn.trio.serve, guarded, config, shutdown_trigger=stopped)]
    )
    thread.start()
    try:
        yield url
    finally:
        done.set()
        thread.join()


@contextmanager
def with_key(daemon, key):
    """The suite can send no key, so this adds one and changes nothing else. Gives the URL."""

    class Relay(BaseHTTPRequestHandler):
        def relay(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            upstream = http.client.HTTPConnection(daemon.url.removeprefix("http://"))
            upstream.putrequest(self.command, self.path, skip_host=True, skip_accept_encoding=True)
            for name, value in [*self.headers.items(), ("Authorization", f"Bearer {key}")]:
                upstream.putheader(name, value)
            upstream.endheaders(body)
            answer = upstream.getresponse()
            self.send_response_only(answer.status)
            for name, value in answer.getheaders():
                if name.lower() not in ("connection", "transfer-encoding"):
                    self.send_header(name, value)
            self.send_header("Connection", "close")
            self.end_headers()
            self.wfile.write(answer.read())
            upstream.close()

        do_GET = do_POST = do_DELETE = relay

    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/mcp"
        finally:
            server.shutdown()
