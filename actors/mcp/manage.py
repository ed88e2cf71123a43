"""What an admin does to servers: add, change, remove, check, and sign in."""

from collections.abc import Callable
from contextlib import suppress
from urllib.parse import parse_qs, urlsplit

import trio

from actors.context import Context
from actors.jobs import job_spec, run_job
from actors.mcp import load_sdk
from actors.mcp.permissions import drop_stale_permissions
from actors.mcp.server import announce, new_link, require_allowed, server_spec, why_blocked
from actors.mcp.table import Link, SignIn
from actors.runtime import Reply
from actors.runtime.supervision import NoSuchChild, start_child, stop_child
from eyas.errors import Refusal, invalid
from eyas.mcp.inventory import McpFailure
from eyas.mcp.servers import Server, Servers
from eyas.store import mcp as table

CHECK_TIMEOUT = 30.0
SIGN_IN_TIMEOUT = 600.0


def link_of(context: Context, server_id: str) -> Link:
    server = context.mcp.servers.value.get(server_id)
    return context.mcp.links.get(server_id) or Link(server, lambda: None)


async def change(context: Context, apply: Callable[[Servers], Servers]) -> None:
    """In a job, so that a request that is dropped cannot leave the actors behind the settings."""

    async def work() -> None:
        async with context.mcp.changing:
            old = context.mcp.servers.value
            new = apply(old)
            for server in new.by_id.values():
                if server is not old.by_id.get(server.id):
                    await trio.to_thread.run_sync(require_allowed, context, server)
            await context.mcp.servers.change(lambda _: new)
            await drop_stale_permissions(context)
            await _match_actors(context, new)

    await run_job(context.jobs, "mcp/change", work)


async def add(context: Context, servers: list[Server]) -> None:
    """All of them, or none."""

    def apply(all_: Servers) -> Servers:
        for server in servers:
            all_ = all_.with_server(server)
        return all_

    await change(context, apply)


async def _match_actors(context: Context, servers: Servers) -> None:
    mcp = context.mcp
    for key, link in list(mcp.links.items()):
        if servers.by_id.get(key) != link.server:
            del mcp.links[key]
            with suppress(NoSuchChild):
                await stop_child(mcp.supervisor, server_spec(context, link).name)
            link.inventory = None
            link.set("disabled")
    for key, server in servers.by_id.items():
        if key not in mcp.links and (link := new_link(context, server)).server.enabled:
            await start_child(mcp.supervisor, server_spec(context, link))
    announce(context)


async def check(context: Context, link: Link) -> Refusal | None:
    """Connects, or lists again, now. Returns what stands in the way."""
    if blocked := await trio.to_thread.run_sync(why_blocked, context, link.server):
        return blocked.refusal()
    if not link.server.enabled:
        return Refusal(409, "mcp_disabled", "Switch the server on first. Until then it is not started.")
    with trio.move_on_after(CHECK_TIMEOUT):
        await link.recheck()
        if link.status == "connected":
            return None
    return as_refusal(link.failure or McpFailure("mcp_timeout", "The server has not answered yet."))


def as_refusal(failure: McpFailure) -> Refusal:
    return Refusal(502, failure.code, failure.detail, detail=failure.detail)


async def start_sign_in(context: Context, link: Link, user_id: str, origin: str) -> str:
    """The address to send the browser to. A job waits for it to come back."""
    if link.server.url is None or link.server.has_key:
        raise invalid("url", "Only a remote server without a key signs in with OAuth.")
    address: Reply[str] = Reply()
    sign_in = SignIn(user_id)

    async def work() -> str:
        await load_sdk()
        from actors.mcp import oauth

        try:
            with trio.move_on_after(SIGN_IN_TIMEOUT):
                url, state = await oauth.begin(context, link, user_id, origin)
                context.mcp.sign_ins[state] = sign_in
                try:
                    address.send(url)
                    await oauth.finish(context, link, user_id, origin, await sign_in.came_back.wait())
                finally:
                    del context.mcp.sign_ins[state]
                await check(context, link)
                return link.server.id
            raise McpFailure("mcp_sign_in_failed", "The sign-in was not finished in time.")
        except McpFailure as failure:
            if link.status != "connected":
                link.set(link.status, failure)
            address.fail(as_refusal(failure))
            raise as_refusal(failure) from None

    def on_exit(_: object) -> None:
        for reply in (address, sign_in.done):
            reply.fail(Refusal(502, "job_ended", "The sign-in was ended before it was done."))

    spec = job_spec("mcp/sign-in", work, sign_in.done)
    await start_child(context.jobs, spec)
    spec.address.monitor(on_exit)
    return await address.wait()


async def finish_sign_in(context: Context, user_id: str, callback_url: str) -> str:
    """The id of the server."""
    state = parse_qs(urlsplit(callback_url).query).get("state", [""])[0]
    sign_in = context.mcp.sign_ins.get(state)
    if sign_in is None or sign_in.user_id != user_id or sign_in.came_back.settled:
        raise Refusal(400, "mcp_sign_in_unknown", "This sign-in is over, or is somebody else's. Begin again.")
    sign_in.came_back.send(callback_url)
    return await sign_in.done.wait()


async def sign_out(context: Context, link: Link) -> None:
    await context.store.write(lambda db: table.forget_sign_in(db, link.server.id))
    await check(context, link)
