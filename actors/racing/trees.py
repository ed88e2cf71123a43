"""A race's copies on disk: where they lie, making them, comparing them, and clearing them away."""

from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import trio

from actors.context import Context
from actors.memory import TurnMemory
from actors.processes import SpawnFailed, owned_process
from actors.runtime import Cell
from actors.scene import Scene
from eyas.errors import Refusal, explained
from eyas.folders.reach import Reach
from eyas.racing import comparing, files
from eyas.racing.comparing import Copies
from eyas.racing.records import Race, RaceChange, RaceFolder
from eyas.racing.review import MOST_BYTES
from eyas.racing.roster import TREES
from eyas.racing.snapshot import Snapshot
from eyas.store import races as table
from eyas.tools.git import ignored_paths
from eyas.tools.tool import ToolContext, ToolError

MOST_LEFT_OUT = 50
# Names the racers, so that their copies are found when the race's row has gone.
RACERS_FILE = "racers"


def base_of(context: Context, race_id: str) -> Path:
    return context.home.data.resolve() / "racers" / race_id


def copies_of(context: Context, race: Race, racer_id: str) -> list[Copies]:
    base, trees = base_of(context, race.id), context.places.workspace(racer_id) / TREES
    named = [(folder.path, f"{index}/{Path(folder.path).name}") for index, folder in enumerate(race.folders)]
    return [Copies(original, f"{base}/{name}", f"{trees}/{name}") for original, name in named]


def outermost(folders: tuple[Path, ...]) -> tuple[RaceFolder, ...]:
    return tuple(RaceFolder(str(one)) for one in folders if not any(other in one.parents for other in folders))


class Trees:
    def __init__(self, scene: Scene, owner: Cell, race: Race) -> None:
        self._scene, self._owner, self._race = scene, owner, race
        self._copies = {racer.id: copies_of(scene.context, race, racer.id) for racer in race.racers}
        self._ignored: list[list[str]] = []

    async def make(self) -> tuple[RaceFolder, ...]:
        try:
            return await trio.to_thread.run_sync(self._make)
        except OSError as error:
            raise Refusal(507, "race_copy_failed", files.shown(explained(error))) from None

    def folders_of(self, racer_id: str) -> tuple[Path, ...]:
        """In the order of the conversation's own."""
        return tuple(
            Path(copies.tree) / folder.relative_to(copies.original)
            for folder in self._scene.reach.folders
            for copies in self._copies[racer_id]
            if folder.is_relative_to(copies.original)
        )

    def with_real_paths(self, racer_id: str, text: str) -> str:
        for copies in self._copies[racer_id]:
            text = text.replace(copies.tree, copies.original)
        return text

    async def changes(self, racer_id: str) -> tuple[RaceChange, ...]:
        ignored_in = partial(self._ignored_in, Reach(self._scene.context.places, self.folders_of(racer_id)))
        found: list[RaceChange] = []
        try:
            for index, copies in enumerate(self._copies[racer_id]):
                compare = partial(comparing.changes_in, copies, index, self._ignored[index], ignored_in)
                found += await trio.to_thread.run_sync(compare)
        except OSError as error:
            raise Refusal(507, "race_copy_failed", files.shown(explained(error))) from None
        return tuple(found)

    def diff(self, racer_id: str, changes: tuple[RaceChange, ...]) -> str:
        """Every name first, so that a cut leaves none out. It blocks."""
        changes = tuple(change for change in changes if change.state != "ignored")
        parts = ["\n".join(f"{change.kind}: {change.path}" for change in changes)]
        for change in changes:
            if sum(map(len, parts)) < MOST_BYTES:
                parts.append(comparing.diff_of(self._copies[racer_id][change.folder], change) or "")
        return "\n".join(filter(None, parts))

    def _make(self) -> tuple[RaceFolder, ...]:
        reach, base, made = self._scene.reach, base_of(self._scene.context, self._race.id), []
        base.mkdir(parents=True)
        (base / RACERS_FILE).write_text(" ".join(self._copies))
        for of_racers in zip(*self._copies.values(), strict=True):
            snapshot = Snapshot(reach, of_racers[0].original, Path(of_racers[0].base), trio.from_thread.check_cancelled)
            snapshot.take(partial(self._ignored_in, reach))
            for copies in of_racers:
                snapshot.copy_to(Path(copies.tree))
            self._ignored.append(snapshot.ignored)
            made.append(RaceFolder(snapshot.root, tuple(map(files.shown, snapshot.left_out[:MOST_LEFT_OUT]))))
        return tuple(made)

    def _ignored_in(self, reach: Reach, top: str) -> Collection[str] | None:
        context = self._scene.context
        memory = TurnMemory(context, self._scene.user.id, None)
        tools = ToolContext(reach, context.config, partial(owned_process, self._owner), memory)
        with suppress(ToolError, SpawnFailed):
            return trio.from_thread.run(ignored_paths, tools, top)
        return None


async def sweep(context: Context) -> None:
    """Removes the copies of races whose hours are up, or whose conversation is gone."""
    for base in await trio.to_thread.run_sync(lambda: list(context.home.data.glob("racers/*"))):
        race = await context.store.read(partial(table.get, race_id=base.name))
        if race is None or not (
            is_running(context, race.conversation_id, race.id) or datetime.now(UTC) < kept_until(race)
        ):
            await discard(context, base.name)


async def discard(context: Context, race_id: str) -> None:
    def remove(base: Path) -> None:
        with suppress(OSError):
            for workspace in map(context.places.workspace, (base / RACERS_FILE).read_text().split()):
                files.remove(str(workspace / TREES))
                with suppress(OSError):
                    workspace.rmdir()
        files.remove(str(base))

    await trio.to_thread.run_sync(remove, base_of(context, race_id))


def is_running(context: Context, conversation_id: str, race_id: str) -> bool:
    """After a crash its turn is live for a moment, only to be ended, and has not read its question."""
    turn = context.live.current(conversation_id)
    return turn is not None and turn.id == race_id and turn.question is not None


def kept_until(race: Race) -> datetime:
    return datetime.fromisoformat(race.updated_at) + timedelta(hours=race.roster.keep_hours)
