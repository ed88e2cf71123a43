"""Adds MCP servers to a daemon, and has a scripted model call them."""

import httpx2

from tests.fakes.agent import calling, rows
from tests.harness import eventually


def card(api, server):
    return api.ok("GET", f"/mcp/servers/{server['id']}")["server"]


def awaited(api, server, status="connected"):
    return eventually(lambda: (now := card(api, server))["status"] == status and now)


def add(api, body, status="connected"):
    return awaited(api, api.ok("POST", "/mcp/servers", body)["server"], status)


def called(api, provider, name, arguments=None, conversation=None, **fields):
    """The row of one call, in a turn of its own."""
    provider.script(calling((name, arguments or {})))
    (row,) = rows(api.turn(conversation or api.new_conversation(title="MCP"), **fields))
    return row


def question_in(turn):
    while (notice := turn.until("notice"))["code"] != "mcp_question":
        pass
    return notice


def sign_in(api, server):
    """As a browser would. Returns where EYAS sends it in the end, or None if EYAS would not begin."""
    started = api.post(f"/mcp/servers/{server['id']}/oauth/start")
    if not started.is_success:
        return None
    return api.get(httpx2.get(started.json()["url"], trust_env=False).headers["location"]).headers["location"]
