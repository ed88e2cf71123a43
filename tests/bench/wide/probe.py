"""`eyas`, with a watch on its event loop and a note of its SQL. It answers questions on a socket in its folder."""

import gc
import socket
import sqlite3
import sys
import threading
import time
from functools import partial
from pathlib import Path

import msgspec
import trio

from actors import janitor
from eyas.cli import daemon
from eyas.cli.main import main

SOCKET = "probe"
LOOK_EVERY = 0.01
MANY_ROWS = 1000
ROOT = Path(daemon.__file__).parents[2]


class Reading(msgspec.Struct):
    """In seconds, since the last one."""

    cpu: float = 0
    # The longest task step, in its thread's CPU time and by the clock.
    step: float = 0
    step_wall: float = 0
    # The longest that no other thread could run Python.
    lock: float = 0
    # The longest garbage collection, which is a part of one of those.
    collection: float = 0
    # Where the longer of the two was seen.
    place: str = ""

    @property
    def held(self):
        return max(self.step, self.lock)


class Watch(trio.abc.Instrument):
    def __init__(self):
        self.reading, self.own_cpu = Reading(), 0.0
        self._began, self._seen_at = (0.0, 0.0), ""

    def before_run(self):
        self.token = trio.lowlevel.current_trio_token()
        threading.Thread(target=self._look, args=(threading.get_ident(),), daemon=True).start()

    def on_collection(self, phase, facts):
        if phase == "start":
            self._collecting_since = time.thread_time()
        else:
            self.reading.collection = max(self.reading.collection, time.thread_time() - self._collecting_since)

    def before_task_step(self, task):
        self._began, self._seen_at = (time.thread_time(), time.perf_counter()), task.name

    def after_task_step(self, task):
        reading, cpu = self.reading, time.thread_time() - self._began[0]
        if cpu > reading.held:
            reading.place = self._seen_at
        reading.step = max(reading.step, cpu)
        reading.step_wall = max(reading.step_wall, time.perf_counter() - self._began[1])

    def _look(self, loop_thread):
        """A late wake-up is the lock's doing as far as the daemon ran meanwhile and this thread was not in line."""
        while True:
            before = time.process_time(), time.perf_counter() - _in_line()
            time.sleep(LOOK_EVERY)
            frames = sys._current_frames()
            late = min(time.process_time() - before[0], time.perf_counter() - _in_line() - before[1] - LOOK_EVERY)
            self._seen_at = _place(frames[loop_thread]) or self._seen_at
            if late > self.reading.held:
                self.reading.place = " | ".join(filter(None, map(_place, frames.values()))) or self._seen_at
            self.reading.lock, self.own_cpu = max(self.reading.lock, late), time.thread_time()
            del frames


def _in_line():
    """How long this thread has waited for a core. Only Linux tells."""
    return int(Path("/proc/thread-self/schedstat").read_text().split()[1]) / 1e9 if sys.platform == "linux" else 0


def _place(frame):
    while frame:
        file = frame.f_code.co_filename.removeprefix(f"{ROOT}/")
        if file.startswith(("eyas/", "actors/", "supervisors/", "web/")) and not file.startswith("eyas/cli/"):
            return f"{file}:{frame.f_lineno}"
        frame = frame.f_back
    return ""


class Noting(sqlite3.Connection):
    def execute(self, sql, parameters=()):
        statements.setdefault(sql, parameters)
        return super().execute(sql, parameters)

    def executemany(self, sql, rows):
        for parameters in (rows := list(rows))[:1]:
            statements.setdefault(sql, parameters)
        return super().executemany(sql, rows)


def scans():
    """By statement, the large tables of which its plan reads all. A partial index is no such read."""
    db = sqlite3.Connection(contexts[0].home.database)
    db.create_function("casefold", 1, str.casefold)

    def names(condition):
        return {name for (name,) in db.execute(f"SELECT name FROM sqlite_schema WHERE {condition}")}

    tables, sparse = names("sql LIKE 'CREATE TABLE%'"), names("type = 'index' AND sql LIKE '% WHERE %'")
    large = {name for name in tables if db.execute(f"SELECT 1 FROM {name} LIMIT 1 OFFSET {MANY_ROWS}").fetchone()}
    found = {}
    for sql, parameters in list(statements.items()):
        if sql.split()[0] in ("SELECT", "WITH", "UPDATE", "DELETE", "INSERT"):
            steps = [step.split() for *_, step in db.execute(f"EXPLAIN QUERY PLAN {sql}", parameters)]
            scanned = {words[1] for words in steps if words[0] == "SCAN" and words[-1] not in sparse}
            found[" ".join(sql.split())] = sorted(scanned & large)
    return found


def sweep():
    from actors.retention import sweep

    context = contexts[0]
    trio.from_thread.run(sweep, context.store, context.home, context.config.retention, trio_token=watch.token)


def answer(listener):
    counted = 0.0

    def reading():
        nonlocal counted
        taken, watch.reading = watch.reading, Reading()
        taken.cpu = time.process_time() - watch.own_cpu - counted
        counted += taken.cpu
        return taken

    questions = {question.__name__: question for question in (reading, scans, sweep)}
    with listener.accept()[0].makefile("rwb", buffering=0) as line:
        for question in line:
            line.write(msgspec.json.encode(questions[question.decode().strip()]()) + b"\n")


def new_context(*arguments, plain=daemon.new_context):
    contexts.append(plain(*arguments))
    return contexts[0]


if __name__ == "__main__":
    watch, statements, contexts = Watch(), {}, []
    daemon.new_context = new_context
    gc.callbacks.append(watch.on_collection)
    trio.run = partial(trio.run, instruments=[watch])
    sqlite3.connect = partial(sqlite3.connect, factory=Noting)
    # It sweeps when it is asked to, and so not during another item.
    janitor.INTERVAL = 86_400
    Path(SOCKET).unlink(missing_ok=True)
    threading.Thread(target=answer, args=(socket.create_server(SOCKET, family=socket.AF_UNIX),), daemon=True).start()
    main()
