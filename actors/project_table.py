"""The projects, held in memory so that no request waits to learn who may see a conversation."""

from actors.shared import Shared
from eyas.board.sharing import Projects


class ProjectTable(Shared[Projects]):
    def __init__(self) -> None:
        super().__init__("projects")
        # How often someone may have lost sight of a conversation. Open streams check again when it grows.
        self.narrowings = 0
