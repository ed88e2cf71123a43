"""Checks of the programs that EYAS starts, here and under its service, whose PATH is not the shell's."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from eyas.doctor.clis import profiles
from eyas.doctor.findings import Finding, Installation
from eyas.errors import StartError
from eyas.home import Home
from eyas.isolation.system import SYSTEM_PATH, find_program
from eyas.mcp import written
from eyas.mcp.servers import Server
from eyas.security.vault import Vault
from eyas.service import definitions, installed
from eyas.store import files, mcp

# What most MCP servers are started with.
RUNNERS = ("node", "npx", "uvx")
_AGAIN = "Run `eyas service install` again from this shell, and restart the service."


def helpers(installation: Installation) -> Iterator[Finding]:
    path, found = installation.environment.get("PATH", ""), partial(Finding, "git", "Git")
    if git := find_program("git"):
        yield found("ok", f"It is at {git}.")
    else:
        looked = f"Agents have no git tools: no `git` is in {':'.join(SYSTEM_PATH)}, or on PATH ({path})."
        yield found("warning", looked, "Install the package `git`.")
    found = partial(Finding, "runners", "MCP runners")
    if missing := [f"`{name}`" for name in RUNNERS if not shutil.which(name, path=path)]:
        looked = f"Not installed: no {', '.join(missing)} on PATH ({path})."
        yield found("ok", looked, "For MCP servers that need them, install Node.js or uv, or add their folder to PATH.")
    else:
        yield found("ok", f"{', '.join(RUNNERS)} are on PATH.")


def mcp_servers(installation: Installation) -> Iterator[Finding]:
    found, file = partial(Finding, "mcp", "MCP servers"), installation.home.mcp_file
    servers, problems = _servers(installation)
    faults = [found("failure", f"{file}: {problem}", "Correct it: the entry is skipped.") for problem in problems]
    for server in servers:
        path = server.env.get("PATH", installation.environment.get("PATH", ""))
        if (program := _program(server)) and not shutil.which(program, path=path):
            where = "is no executable file" if "/" in program else f"is not on PATH ({path})"
            remedy = "Install it, give its absolute path, or switch the server off."
            faults.append(found("failure", f"{server.name} cannot start: `{program}` {where}.", remedy))
    well = f"{len(servers)} switched on; none lacks its program." if servers else "None is switched on."
    yield from faults or [found("ok", well)]


def service(installation: Installation) -> Iterator[Finding]:
    found, environment = partial(Finding, "service", "Service"), installation.environment
    for file in (definitions.own_file(environment), definitions.SYSTEM_UNIT):
        try:
            program, variables = installed.read(file)
        except FileNotFoundError:
            continue
        except (OSError, ValueError) as error:
            yield found("failure", f"{file} cannot be read: {error}.", _AGAIN)
            return
        if Home(variables).data != installation.home.data:
            continue
        if not os.access(program, os.X_OK):
            yield found("failure", f"{file} starts {program}, which is no executable file.", _AGAIN)
        elif missing := _only_in_shell(installation, variables):
            path = variables.get("PATH", os.defpath)
            yield found("failure", f"The PATH in {file} ({path}) lacks {', '.join(missing)}.", _AGAIN)
        else:
            yield found("ok", f"{file} starts {program}, and finds the programs that this shell finds.")
        return
    yield found("ok", "None is installed for this home.", "To keep EYAS running, run `eyas service install`.")


def _only_in_shell(installation: Installation, variables: Mapping[str, str]) -> list[str]:
    names = [*RUNNERS, *(profile.binary for profile in profiles() if not variables.get(profile.override_variable))]
    names += filter(None, map(_program, _servers(installation)[0]))
    return [
        f"`{name}` ({place})"
        for name in dict.fromkeys(names)
        if (place := shutil.which(name, path=installation.environment.get("PATH", "")))
        and not shutil.which(name, path=variables.get("PATH", os.defpath))
    ]


def _servers(installation: Installation) -> tuple[list[Server], list[str]]:
    """Those that are switched on. The checks of the data say why none can be read."""
    home = installation.home
    servers: list[Server] = []
    problems: list[str] = []
    with suppress(StartError, OSError):
        servers, problems = written.from_file(home.mcp_file, installation.environment)
        if home.has_database():
            with files.reading(home.database) as db:
                servers += mcp.load(db, Vault(home.master_key)).values()
    return [server for server in servers if server.enabled], problems


def _program(server: Server) -> str | None:
    """None where it has no command, or one that is relative to its working folder."""
    command = os.path.expanduser(server.command or "")  # noqa: PTH111
    is_findable = Path(command).is_absolute() or "/" not in command
    return command if server.transport == "stdio" and command and is_findable else None
