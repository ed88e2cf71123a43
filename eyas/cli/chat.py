"""`eyas chat`: a conversation in the terminal, over the daemon's websocket."""

import difflib
import os
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, suppress
from typing import Any

import msgspec
import trio
from trio_websocket import (
    ConnectionClosed,
    ConnectionRejected,
    HandshakeError,
    WebSocketConnection,
    open_websocket_url,
)

from eyas.cli.console import printable
from eyas.cli.terminal import Terminal
from eyas.errors import StartError
from eyas.home import Home

LARGEST_MESSAGE = 128 * 2**20
RECONNECT_FOR = 5.0
SUGGESTED_MODELS = 5
# The daemon sends something every ten seconds.
SILENCE = 60.0


def chat(text: str | None, conversation_id: str | None, model: str | None) -> int:
    home = Home(os.environ)
    session = Chat(home, conversation_id, _model_named(home, model) if model else {})
    if text is not None:
        return 0 if session.ask(sys.stdin.buffer.read().decode("utf-8-sig") if text == "-" else text) else 1
    return _interactive(session)


def _model_named(home: Home, name: str) -> dict[str, str]:
    """The page does not show a provider's id, so it may be left out where only one offers the model."""
    from eyas.local_daemon import LocalDaemon

    if (daemon := LocalDaemon.of(home)) is None:
        raise home.no_daemon()
    models = {f"{one['providerId']}/{one['id']}": one for one in daemon.call("GET", "/model/models")["models"]}
    found = [name] if name in models else [full for full, one in models.items() if one["id"] == name]
    if len(found) != 1:
        closest = found or difflib.get_close_matches(name, models, SUGGESTED_MODELS, cutoff=0)
        problem = "is offered by several providers" if found else "is not available"
        raise StartError(printable(f"The model {name} {problem}. Choose one such as: {', '.join(closest)}"))
    return {"provider": models[found[0]]["providerId"], "model": models[found[0]]["id"]}


def _interactive(session: "Chat") -> int:
    if sys.stdin.isatty():
        import readline  # noqa: F401 - gives `input` its history and editing keys

        print("Ctrl-C stops an answer, /new starts a new conversation, Ctrl-D or /exit leaves.", file=sys.stderr)
    while True:
        try:
            line = input("> " if sys.stdin.isatty() else "").strip()
        except EOFError:
            return 0
        if line in ("/exit", "/quit"):
            return 0
        if line == "/new":
            session.conversation_id = None
        elif line:
            session.ask(line)


class Chat:
    def __init__(self, home: Home, conversation_id: str | None, model: dict[str, str]) -> None:
        self._home, self._model = home, model
        self.conversation_id = conversation_id
        self._socket: WebSocketConnection | None = None
        self._page = ""
        self._turn_id: str | None = None
        self._last_event_id: str | None = None

    def ask(self, text: str) -> bool:
        """Whether the turn completed."""
        self._turn_id = self._last_event_id = None
        message = {"content": text, "proposeSkills": False, **self._model}
        command = msgspec.json.encode({"type": "send", "conversationId": self.conversation_id, "message": message})
        result = trio.run(self._turn, command.decode())
        if isinstance(result, StartError):
            raise result
        return result

    async def _turn(self, command: str) -> bool | StartError:
        with trio.open_signal_receiver(signal.SIGINT) as interrupts:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._stop_on, interrupts, nursery.cancel_scope)
                try:
                    return await self._follow(command, Terminal())
                except StartError as error:
                    return error
                except BrokenPipeError:
                    return False
                finally:
                    nursery.cancel_scope.cancel()
        return False

    async def _stop_on(self, interrupts: AsyncIterator[int], scope: trio.CancelScope) -> None:
        """The first Ctrl-C stops the turn; a second leaves without waiting for that."""
        await anext(interrupts)
        if self._socket is not None and self._turn_id is not None:
            with suppress(ConnectionClosed):
                await self._socket.send_message(_json(type="stop", conversationId=self.conversation_id))
            await anext(interrupts)
        scope.cancel()

    async def _follow(self, command: str, terminal: Terminal) -> bool:
        give_up_at = trio.current_time()
        while True:
            try:
                async with self._connect() as self._socket:
                    await self._socket.send_message(command)
                    return await self._read(self._socket, terminal)
            except (ConnectionClosed, trio.TooSlowError):
                if self._turn_id is None:
                    raise StartError("The connection broke before the daemon had confirmed the message.") from None
                give_up_at = trio.current_time() + RECONNECT_FOR
                command = _json(type="watch", conversationId=self.conversation_id, lastEventId=self._last_event_id)
            except (FileNotFoundError, HandshakeError) as error:
                if isinstance(error, ConnectionRejected) and error.status_code == 401:
                    raise self._home.read_daemon_file().no_owner() from None
                if trio.current_time() >= give_up_at:
                    raise self._home.no_daemon() from None
                await trio.sleep(0.2)

    async def _read(self, socket: WebSocketConnection, terminal: Terminal) -> bool:
        while True:
            with trio.fail_after(SILENCE):
                items = msgspec.json.decode(await socket.get_message())
            for item in items:
                if item["type"] == "refused":
                    terminal.remark(item["error"]["message"])
                    return False
                if item["type"] == "accepted":
                    self.conversation_id, self._turn_id = item["conversationId"], item["turnId"]
                    self._last_event_id = f"{self._turn_id}.reset"
                elif item["type"] == "frames" and item["turnId"] == self._turn_id:
                    self._last_event_id = item["lastEventId"]
                    for frame in item["frames"]:
                        terminal.show(frame)
                        if frame["type"] == "done":
                            terminal.show_ending(
                                frame["turnMeta"], f"{self._page}/conversations/{self.conversation_id}"
                            )
                            return bool(frame["turnMeta"]["outcome"] == "completed")

    def _connect(self) -> AbstractAsyncContextManager[WebSocketConnection]:
        daemon = self._home.read_daemon_file()
        self._page = daemon.page or daemon.url
        return open_websocket_url(
            f"ws{daemon.url.removeprefix('http')}/ws",
            extra_headers=[(b"authorization", f"Bearer {daemon.token}".encode())],
            max_message_size=LARGEST_MESSAGE,
            disconnect_timeout=2,
        )


def _json(**fields: Any) -> str:
    return msgspec.json.encode(fields).decode()
