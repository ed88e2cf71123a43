"""What a check is given, and what it reports."""

from collections.abc import Mapping
from functools import cached_property
from typing import Literal, TypeAlias

import trio

from eyas.config import Config, load_config
from eyas.errors import StartError
from eyas.home import Home
from eyas.isolation import sandbox
from eyas.record import Record

# Only a failure changes the exit status. What was skipped counts neither way.
Status: TypeAlias = Literal["ok", "skipped", "warning", "failure"]


class Finding(Record, frozen=True):
    # For programs, such as `grok-cli.home`.
    id: str
    subject: str
    status: Status
    message: str
    remedy: str | None = None


class Installation:
    """It keeps what several checks need and is slow to learn."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self.environment = environment
        self.home = Home(environment)
        # By a binary's path.
        self.versions: dict[str, str | None] = {}

    @cached_property
    def sandbox(self) -> sandbox.SandboxStatus:
        return trio.run(sandbox.status)

    @cached_property
    def config(self) -> Config | None:
        """None where it is not valid, which its own check reports."""
        try:
            return load_config(self.home.config_file, self.environment)
        except (StartError, OSError):
            return None
