"""Erlang-style actors on Trio. Nothing here knows of EYAS."""

from actors.runtime.actor import BRUTAL_KILL, Actor, ChildSpec, Job, Restart
from actors.runtime.address import Address, across_restarts
from actors.runtime.cell import Cell
from actors.runtime.exits import (
    SHUTDOWN,
    ActorDown,
    ActorError,
    CallCycle,
    CallTimeout,
    Exit,
    Ignore,
    MailboxFull,
    StartFailed,
)
from actors.runtime.lifecycle import running, spawn, wait_started
from actors.runtime.mailbox import Wakeup
from actors.runtime.reply import Reply

__all__ = [
    "BRUTAL_KILL",
    "SHUTDOWN",
    "Actor",
    "ActorDown",
    "ActorError",
    "Address",
    "CallCycle",
    "CallTimeout",
    "Cell",
    "ChildSpec",
    "Exit",
    "Ignore",
    "Job",
    "MailboxFull",
    "Reply",
    "Restart",
    "StartFailed",
    "Wakeup",
    "across_restarts",
    "running",
    "spawn",
    "wait_started",
]
