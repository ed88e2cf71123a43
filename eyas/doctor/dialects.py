"""How the scripted model speaks to each CLI, and calls its tools."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

from msgspec import Struct

Action: TypeAlias = Literal["read", "write", "run"]

CLAUDE, GROK, KIMI, OPENCODE = "claude-code", "grok-cli", "kimi-cli", "opencode"


class Dialect(Struct, frozen=True):
    # What follows the origin in the model's address.
    base_path: str
    # For each action: the CLI's own tool, and its argument for the path or the command.
    tools: Mapping[Action, tuple[str, str]]
    # Where a running process has its key, from its HOME. Grok has an API key only in its environment.
    credential: str
    # The tool through which it calls an MCP server's, if it does not offer those directly.
    mcp_tool: str | None = None


DIALECTS = {
    CLAUDE: Dialect(
        "",
        {"read": ("Read", "file_path"), "write": ("Write", "file_path"), "run": ("Bash", "command")},
        ".claude/.credentials.json",
    ),
    GROK: Dialect(
        "/v1",
        {
            "read": ("read_file", "target_file"),
            "write": ("write", "file_path"),
            "run": ("run_terminal_command", "command"),
        },
        ".grok/auth.json",
        "use_tool",
    ),
    KIMI: Dialect(
        "/v1",
        {"read": ("Read", "path"), "write": ("Write", "path"), "run": ("Bash", "command")},
        ".kimi-code/config.toml",
    ),
    OPENCODE: Dialect(
        "/v1",
        {"read": ("read", "filePath"), "write": ("write", "filePath"), "run": ("bash", "command")},
        ".config/opencode/opencode.json",
    ),
}
