"""The daemon's life: start the tree, say where it is, and stop it in order on a signal."""

import contextlib
import logging
import os
import resource
import signal
import socket
import sqlite3
import threading
import time
from functools import partial

import msgspec
import trio

from actors import processes
from actors.context import Context
from actors.crashes import report_exit
from actors.notifier import notify, watchdog_spec
from actors.runtime import ActorError, Cell, StartFailed, running
from actors.runtime.supervision import start_child
from actors.store import open_store_client
from eyas import __version__, allocator, collector
from eyas.config import Config
from eyas.errors import Refusal, StartError
from eyas.folders import last_workspaces
from eyas.home import DaemonFile, Home
from eyas.isolation.recovery import finish_commands
from eyas.providers.registry import Provider
from eyas.store.files import explained
from eyas.whole_files import write_whole
from supervisors.tree import drain, new_context, root_spec
from web.server import web_spec

# A stop that takes longer is cut short. The next start finishes what it left.
STOP_DEADLINE = 9.0
OPEN_FILES = 10_240

log = logging.getLogger(__name__)


def run_daemon(config: Config, home: Home, known: list[Provider], listener: socket.socket) -> int:
    # Each stream takes two descriptors, and some systems start a process with 256.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(OPEN_FILES, hard % 2**63)), hard))
    allocator.tune()
    try:
        return trio.run(_run, config, home, known, listener)
    except StartFailed as failure:
        cause: BaseException = failure
        while isinstance(cause, StartFailed) and cause.__cause__:
            cause = cause.__cause__
        if isinstance(cause, StartError):
            raise cause from None
        if isinstance(cause, sqlite3.Error):
            raise explained(home.database, cause) from None
        log.error("start_failed", exc_info=failure)
        raise StartError(f"{failure}.") from None


async def _run(config: Config, home: Home, known: list[Provider], listener: socket.socket) -> int:
    with trio.open_signal_receiver(signal.SIGTERM, signal.SIGINT) as signals:
        async with open_store_client(home.database) as store:
            context = new_context(config, home, store)
            last_workspaces.note(home, context.places.workspaces)
            await processes.take_charge(home)
            await finish_commands(context.places)
            async with running(root_spec(context, known), partial(report_exit, context.ledger)) as root:
                await _open_doors(context, listener)
                collector.settle()
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(_cancel_on_exit, root, nursery.cancel_scope)
                    await anext(signals)
                    nursery.cancel_scope.cancel()
                if root.exit is not None:
                    log.error("tree_gave_up")
                    return 1
                log.info("stopping")
                notify("STOPPING=1")
                deadline = threading.Timer(STOP_DEADLINE, os._exit, [1])
                deadline.daemon = True
                deadline.start()
                with contextlib.suppress(ActorError):
                    if not await drain(context):
                        log.error("replies_lost")
                        return 1
    return 0


async def _cancel_on_exit(root: Cell, scope: trio.CancelScope) -> None:
    await root.exited.wait()
    scope.cancel()


async def _open_doors(context: Context, listener: socket.socket) -> None:
    accounts, url = context.accounts, _url(listener)
    needs_setup = await accounts.needs_setup()
    username, password = (os.environ.get(f"EYAS_SETUP_{part}", "") for part in ("USERNAME", "PASSWORD"))
    if needs_setup and (username or password):
        try:
            await accounts.set_up(accounts.setup_token, username, password)
        except Refusal as refusal:
            raise StartError(f"EYAS_SETUP_USERNAME, EYAS_SETUP_PASSWORD: {refusal.message}") from None
        needs_setup = False
    outer = (context.config.server.public_url or url).rstrip("/")
    # The token is in the fragment, which a browser keeps out of requests and so out of any proxy's log.
    link = f"{outer}/setup#token={accounts.setup_token}" if needs_setup else None
    daemon_file = DaemonFile(url, accounts.command_token, os.getpid(), __version__, time.time(), outer, link)
    write_whole(context.home.daemon_file, msgspec.json.encode(daemon_file))
    await start_child(context.root, web_spec(context, listener))
    notify(f"READY=1\nSTATUS=Serving at {url}")
    if watchdog := watchdog_spec(context.root):
        await start_child(context.root, watchdog)
    log.info("serving", extra={"url": url, "version": __version__})
    behind = "" if outer == url else f"Listening on {url}. "
    print(behind + (f"Open this link to create the owner: {link}" if link else f"EYAS is at {outer}"), flush=True)


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
