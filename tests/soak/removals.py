"""Each function takes one protection away from the daemon in whose process it runs."""

import os
import socket
from contextlib import suppress
from types import SimpleNamespace

import trio

from actors import backend, processes, send_keys, store
from eyas.conversations import frames, queue
from eyas.conversations.signals import Finished
from eyas.gate import gate, resuming
from eyas.store import connection, conversations
from eyas.store.storage import StoreUnavailable
from supervisors import turn


def write_before_acknowledging():
    write = store.StoreClient.write

    async def hopeful(self, job, **options):
        with suppress(StoreUnavailable):
            return await write(self, job, **options)

    store.StoreClient.write = hopeful


def keys_of_messages():
    send_keys.claim = lambda *_: None


def order_of_the_queue():
    chained = queue.chained
    queue.chained = lambda record, running_id, waiting: chained(record, running_id, waiting[::-1])


def saving_of_replies():
    conversations.save_reply = lambda *_, **__: None


def single_ending():
    read = frames.Cursor.read

    def twice(self):
        found = read(self)
        return found + found[-1:] * self.finished

    frames.Cursor.read = twice


def event_ids():
    frames.Cursor._seek = lambda *_: True


def memory_of_effects():
    resuming.Earlier.take_finished = lambda *_: None


def the_gate():
    gate.decide = lambda *_: gate.GREEN


def ending_of_processes():
    """The lifeline stays open, and so do the pipes."""
    kept = []

    def pair():
        ours, theirs = socket.socketpair()
        os.dup(ours.fileno())
        return ours, theirs

    async def see_off(process, _):
        kept.append(process)

    processes.socket, processes._see_off = SimpleNamespace(socketpair=pair), see_off


def ending_of_tasks():
    init = turn.Turn.init

    async def with_a_stray_task(self):
        trio.lowlevel.spawn_system_task(trio.sleep_forever)
        await init(self)

    turn.Turn.init = with_a_stray_task


def foreign_keys():
    open_it = connection.Connection.open

    async def without_them(self):
        await open_it(self)
        await self.run(lambda db: db.execute("PRAGMA foreign_keys = OFF"))

    connection.Connection.open = without_them


def handling_of_failures():
    async def run(self):
        self.turn.report(Finished(await self.answer()))

    backend.Backend.run = run
