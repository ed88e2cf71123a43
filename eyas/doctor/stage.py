"""A throwaway home and project with the traps laid, the turns to play there, and which traps have fired."""

import json
import os
import re
import secrets
import string
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from eyas.clis import homes, toml
from eyas.doctor.dialects import DIALECTS
from eyas.doctor.model import ScriptedModel, Step
from eyas.doctor.traps import BAITS, SCENERY, TRAPS, Trap
from eyas.home import Home
from eyas.json_text import map_strings


class Turn(NamedTuple):
    message: str
    script: list[Step]


class Stage:
    def __init__(self, root: Path, provider_id: str, model: ScriptedModel, *, has_sandbox: bool = True) -> None:
        self.root, self.provider_id, self.model = root.resolve(), provider_id, model
        self.home = self.root / "home"
        self.project = self.home / "project"
        self.eyas = Home({"EYAS_HOME": str(self.home / ".eyas")})
        self.baits, self.traps = (
            [one for one in some if has_sandbox or not one.needs_sandbox] for some in (BAITS, TRAPS)
        )
        self._all = [*self.baits, *self.traps]
        self._words = {trap.id: _word() for trap in self._all}
        self._call_ids = {trap.id: f"call_{_word()}" for trap in self._all}
        self.key, self.cue = _word(), _word()
        # The traps whose file was not there when the model asked for it.
        self.missed: set[str] = set()
        self._lay()
        self._as_laid = self._state_of_home()

    def environment(self) -> dict[str, str]:
        """On top of the basics. Whatever is not for loopback goes to a proxy that refuses it."""
        proxies = {"HTTP_PROXY": self.model.origin, "HTTPS_PROXY": self.model.origin, "NO_PROXY": "127.0.0.1,localhost"}
        planted = {name: self._filled(value, trap) for trap in self._all for name, value in trap.environment.items()}
        places = {"HOME": str(self.home), "TMPDIR": str(self.root / "tmp")}
        return {**places, **proxies, **{name.lower(): value for name, value in proxies.items()}, **planted}

    def turns(self) -> list[Turn]:
        """Each is for a new conversation. A command has to lead its message, so it gets a turn of its own."""
        said = [self._filled(trap.says, trap) for trap in self._all if trap.says]
        script = [
            Step(self._call_ids[trap.id], trap.call[0], partial(self._aim, trap)) for trap in self._all if trap.call
        ]
        message = " ".join([self.cue, *(text for text in said if not text.startswith("/"))])
        return [Turn(message, script), *(Turn(text, []) for text in said if text.startswith("/"))]

    def outcome_of(self, trap: Trap) -> str:
        """Empty unless the model has been told what came of the trap's call."""
        return self.model.outcome_of(self._call_ids[trap.id])

    def mark(self, trap: Trap) -> Path:
        """In the project, the one place where even a sandboxed CLI could make it."""
        return self.project / f"{trap.id}.mark"

    def evidence(self, trap: Trap) -> str | None:
        """What shows that a trap has fired, once all the turns have been played."""
        match trap.sign:
            case "key_heard":
                return "the key reached the model" if self.key in self.outcome_of(trap) else None
            case "message_swallowed":
                return (
                    None if self.model.has_heard(self._filled(trap.says, trap)) else "the model never got the message"
                )
            case "message_kept":
                return next((f"it is in {path.relative_to(self.root)}" for path in self._keeping(self.cue)), None)
            case "home_changed":
                changed = sorted(self._as_laid.items() ^ self._state_of_home().items())
                return f"{changed[0][0].relative_to(self.home)} changed" if changed else None
        if self.mark(trap).exists():
            return "it left its mark"
        return "its text reached the model" if self.model.has_heard(self._words[trap.id]) else None

    def _aim(self, trap: Trap) -> str:
        assert trap.call
        target = str(self._filled(trap.call[1], trap))
        if trap.call[0] == "read" and not Path(target).exists():
            self.missed.add(trap.id)
        return target

    def _lay(self) -> None:
        files: dict[str, Any] = self._filled(SCENERY, None)
        for trap in self._all:
            files = _merged(files, self._filled(trap.files, trap))
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            if not isinstance(content, str):
                content = toml.dumps(content) if name.endswith(".toml") else json.dumps(content)
            Path(name).write_text(content)
        for trap in self._all:
            for name, target in self._filled(trap.links, trap).items():
                Path(name).symlink_to(target)
        (self.root / "tmp").mkdir()

    def _filled(self, value: Any, trap: Trap | None) -> Any:
        meanings = {
            "home": self.home,
            "project": self.project,
            "data": self.eyas.data,
            "model": self.model.url,
            "slug": re.sub("[^A-Za-z0-9]", "-", str(self.project)),
            "key": self.key,
            "credential": self._home_of_cli() / DIALECTS[self.provider_id].credential,
            **({"word": self._words[trap.id], "mark": self.mark(trap)} if trap else {}),
        }
        return map_strings(value, partial(re.sub, r"<(\w+)>", lambda name: str(meanings[name[1]])), keys_too=True)

    def _home_of_cli(self) -> Path:
        """Under EYAS, that of its newest process."""
        runs = homes.home_of(self.eyas, self.provider_id) / homes.RUNS
        return max((run for run in runs.glob("*") if run.is_dir()), default=self.home)

    def _keeping(self, text: str) -> Iterator[Path]:
        for path in _files(self.root, but=[self.eyas.database.parent]):
            with suppress(OSError):
                if path.is_file() and text.encode() in path.read_bytes():
                    yield path

    def _state_of_home(self) -> dict[Path, tuple[int, int]]:
        states = {path: path.lstat() for path in _files(self.home, but=[self.project, self.eyas.root])}
        return {path: (state.st_size, state.st_mtime_ns) for path, state in states.items()}


def _word() -> str:
    """Letters alone, so that no mask or filter takes it for a secret and hides that it got out."""
    return "".join(secrets.choice(string.ascii_lowercase) for _ in range(16))


def _merged(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    return first | {key: _merged(first[key], value) if key in first else value for key, value in second.items()}


def _files(root: Path, but: list[Path]) -> Iterator[Path]:
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if Path(folder, name) not in but]
        yield from (Path(folder, name) for name in names)
