"""What the terminal's routes share with its websocket and its actor."""

from typing import Annotated, TypeAlias

from msgspec import Meta

RELAY_PATH = "/internal/terminal-models"

# In columns or rows.
Extent: TypeAlias = Annotated[int, Meta(ge=2, le=1000)]
