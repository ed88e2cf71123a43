"""One server's actor. It alone opens and closes the connection, and it tries again with growing pauses."""

import logging
import math
import os

import trio

from actors.context import Context
from actors.mcp import load_sdk
from actors.mcp.table import Link
from actors.runtime import BRUTAL_KILL, Address, ChildSpec, Job
from eyas.conversations.announcements import McpChanged
from eyas.errors import Refusal
from eyas.mcp import names, written
from eyas.mcp.browser_flags import refuse_unsafe_browser
from eyas.mcp.inventory import McpFailure
from eyas.mcp.memory_stores import Blocked, blocked_reason
from eyas.mcp.servers import Server, Servers
from eyas.mcp.working_folder import working_folder

log = logging.getLogger(__name__)

FIRST_PAUSE = 0.25
LONGEST_PAUSE = 60.0
# A connection that lasted this long ends the back-off.
STEADY_AFTER = 30.0
# Between two listings, for a server that keeps saying that something has changed.
LISTING_PAUSE = 0.1
# For a server that was too busy to list.
LIST_AGAIN_AFTER = 5.0


class McpServer(Job):
    kind = "worker"

    def __init__(self, context: Context, link: Link) -> None:
        self._context, self._link = context, link
        self._round = trio.Event()
        self._connected_at = math.inf

    async def run(self) -> None:
        link, pause = self._link, FIRST_PAUSE
        try:
            link.set("connecting")
            while True:
                self._round, self._connected_at = link.begin_round(), math.inf
                link.blocked = await trio.to_thread.run_sync(why_blocked, self._context, link.server)
                failure = None if link.blocked else await self._stay_connected()
                needs_person = failure is None or failure.code == "mcp_sign_in"
                if needs_person or self._connected_at == math.inf:
                    link.inventory = None
                link.set("blocked" if failure is None else "needs_sign_in" if needs_person else "error", failure)
                self._round.set()
                pause = FIRST_PAUSE if trio.current_time() - self._connected_at > STEADY_AFTER else pause
                with trio.move_on_after(math.inf if needs_person else pause):
                    await link.poked()
                pause = min(pause * 2, LONGEST_PAUSE)
        finally:
            link.connection = None
            link.set("connecting")
            self._round.set()

    async def _stay_connected(self) -> McpFailure:
        await load_sdk()
        from actors.mcp.connection import connected

        link = self._link
        try:
            async with connected(self._context, link, self.cell) as connection:
                try:
                    while True:
                        listed = await connection.inventory()
                        link.inventory, link.connection = listed or link.inventory, connection
                        link.set("connected")
                        self._connected_at = min(self._connected_at, trio.current_time())
                        self._round.set()
                        with trio.move_on_after(math.inf if listed else LIST_AGAIN_AFTER):
                            await link.poked()
                        await trio.sleep(LISTING_PAUSE)
                        self._round = link.begin_round()
                finally:
                    link.connection = None
        except McpFailure as failure:
            log.warning("mcp_server_failed", extra={"server": link.server.name, "code": failure.code})
            return failure


def require_allowed(context: Context, server: Server) -> None:
    if blocked := why_blocked(context, server):
        raise blocked.refusal()
    refuse_unsafe_browser(context.places, server.command, server.args, server.env)


def why_blocked(context: Context, server: Server) -> Blocked | None:
    """It looks at the file system, so call it in a thread."""
    folder = working_folder(context.places, server)
    return blocked_reason(context.places, server.command, server.args, server.env, server.url, folder)


def new_link(context: Context, server: Server) -> Link:
    link = context.mcp.links[server.id] = Link(server, lambda: announce(context))
    return link


def announce(context: Context) -> None:
    context.mcp.tools = None
    context.hub.publish(None, McpChanged())


def server_spec(context: Context, link: Link) -> ChildSpec:
    address: Address[object] = Address(f"server/{names.slug(link.server.name)}")
    return ChildSpec(address, lambda: McpServer(context, link), shutdown=BRUTAL_KILL)


def with_file(context: Context, servers: Servers) -> Servers:
    found, problems = written.from_file(context.home.mcp_file, os.environ)
    for server in found:
        try:
            require_allowed(context, server)
            if server.id in servers.by_id:
                raise Refusal(409, "mcp_name_taken", "This name stands twice.")
            servers = servers.with_server(server)
        except Refusal as refusal:
            problems.append(f"{server.name}: {refusal.message}")
    for problem in problems:
        log.error("mcp_file_entry_skipped", extra={"problem": problem})
    return Servers(servers.by_id, tuple(problems))
