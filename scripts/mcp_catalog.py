"""Starts the catalog's stdio servers, and records in it how many tools each listed.

    python -m scripts.mcp_catalog [ID ...]

Each is installed first, and then runs with made-up keys, a temporary home and no network. Linux only.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import trio
from mcp import Client, StdioServerParameters, stdio_client

from eyas.mcp import catalog
from eyas.mcp.catalog import Entry, Settings
from tests.harness import FAKE_KEY, ROOT
from tests.real.npm import NODE, npm_command

UV = Path(sys.executable).with_name("uv")
PATIENCE = 120
# These ask their maker's service before they list a tool.
NEED_NETWORK = {"supabase"}


def made_up_values(entry: Entry, folder: Path) -> dict[str, str]:
    (project := folder / "project").mkdir()
    subprocess.run(["git", "init", "-q", project], check=True, env={"PATH": "/usr/bin:/bin", "HOME": str(folder)})
    database = project / "sample.duckdb"
    if entry.id == "duckdb":
        python = _virtualenv(entry.args[0]) / "python"
        subprocess.run([python, "-c", "import duckdb, sys; duckdb.connect(sys.argv[1]).close()", database], check=True)
    special = {
        "database": str(database),
        "DSN": "sqlite:///:memory:",
        "MDB_MCP_CONNECTION_STRING": "mongodb://127.0.0.1:27017/sample",
    }
    needed = [key for key in entry.keys if key.required]
    return {key.name: special.get(key.name) or (str(project) if key.kind == "path" else FAKE_KEY) for key in needed}


def installed(entry: Entry, settings: Settings) -> list[str]:
    """The entry's command line, with the installed program in place of what would download it."""
    match [settings.command, *settings.args]:
        case ["npx", "-y", str(pinned), *_]:
            return [*npm_command(pinned), *settings.args[2:]]
        case ["uvx", str(pinned), *_]:
            return [str(_virtualenv(pinned) / pinned.partition("@")[0]), *settings.args[1:]]
    return [*npm_command(entry.package), *settings.args]


def _virtualenv(pinned: str) -> Path:
    folder = ROOT / ".cache" / "pypi" / pinned.replace("@", "-")
    if not folder.exists():
        subprocess.run([UV, "venv", "-q", "--python", sys.executable, folder], check=True)
    subprocess.run([UV, "pip", "install", "-q", "--python", folder, pinned.replace("@", "==")], check=True)
    return folder / "bin"


async def tools_of(entry: Entry, folder: Path) -> list[str]:
    settings = catalog.settings_for(entry, made_up_values(entry, folder))
    (programs := folder / "bin").mkdir()
    (programs / "node").symlink_to(NODE)
    (programs / "git").symlink_to(shutil.which("git"))
    server = StdioServerParameters(
        command=shutil.which("unshare"),
        args=["--net", "--map-root-user", *installed(entry, settings)],
        env={"HOME": str(folder), "PATH": str(programs), **settings.env},
        cwd=folder,
    )
    names, cursor = [], None
    with (folder / "stderr").open("w") as errors, trio.fail_after(PATIENCE):
        async with Client(stdio_client(server, errors)) as client:
            while True:
                page = await client.list_tools(cursor=cursor)
                names += [tool.name for tool in page.tools]
                if not (cursor := page.next_cursor):
                    return names


def record(entry_id: str, tools: int) -> None:
    """Edits the text, since a YAML writer would lose its layout. No tools: the entry counts as not started."""
    line = f'  started: {{"on": "{datetime.now(UTC).date()}", tools: {tools}}}\n' if tools else ""
    place = rf"(?m)^(- id: {re.escape(entry_id)}\n)(  started: .*\n)?"
    catalog.DATA.write_text(re.sub(place, lambda found: found[1] + line, catalog.DATA.read_text("utf-8")), "utf-8")


def main(wanted: list[str]) -> int:
    failures = 0
    for entry in map(catalog.entry, wanted) if wanted else catalog.entries():
        if entry.transport != "stdio" or entry.memory_store or entry.id in NEED_NETWORK:
            continue
        with tempfile.TemporaryDirectory() as name:
            try:
                tools = trio.run(tools_of, entry, Path(name))
            except Exception as error:
                tools, log = [], Path(name, "stderr")
                print(f"{entry.id} failed: {error!r}\n{log.read_text()[-2000:] if log.exists() else ''}")
        print(f"{entry.id}: {len(tools)} tools: {' '.join(tools)}", flush=True)
        record(entry.id, len(tools))
        failures += not tools
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
