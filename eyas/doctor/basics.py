"""Checks of the configuration, the data folder and the sandbox."""

import os
import shlex
import stat
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from eyas.config import load_config
from eyas.doctor.findings import Finding, Installation
from eyas.errors import StartError
from eyas.isolation.sandbox import Reason
from eyas.providers.registry import known_providers

_NO_SANDBOX: dict[Reason, tuple[str, str]] = {
    "bubblewrap_missing": ("bubblewrap is not installed", "Install the package `bubblewrap`."),
    "bubblewrap_too_old": ("bubblewrap is too old", "Upgrade the package `bubblewrap`."),
    "cannot_create": ("no sandbox can be created here", "Allow unprivileged user namespaces; see docs/sandbox.md."),
    "unsupported_os": ("this system has none that EYAS can use", "Run EYAS on Linux or macOS."),
}


def configuration(installation: Installation) -> Iterator[Finding]:
    found, file = partial(Finding, "config", "Configuration"), installation.home.config_file
    try:
        load_config(file, installation.environment)
        known_providers(installation.environment)
    except (StartError, OSError) as error:
        yield found("failure", f"{str(error).rstrip('.')}.", "Correct it: EYAS does not start until then.")
    else:
        yield found("ok", f"{file} is valid." if file.exists() else f"The defaults apply, as there is no {file}.")


def data_folder(installation: Installation) -> Iterator[Finding]:
    found, data = partial(Finding, "data", "Data folder"), installation.home.data
    nearest = next(path for path in (data, *data.parents) if os.path.lexists(path))
    elsewhere = "or set EYAS_DATA_DIR to another folder."
    if not os.path.isdir(nearest):  # noqa: PTH112 - pathlib raises where it may not look
        yield found("failure", f"{nearest} is not a folder.", f"Move it away, {elsewhere}")
    elif not os.access(nearest, os.W_OK | os.X_OK):
        yield found("failure", f"This user cannot write to {nearest}.", f"Run EYAS as its owner, {elsewhere}")
    elif nearest != data:
        yield found("ok", f"The first start creates {data}.")
    elif is_open_to_others(data):
        yield found("warning", f"{data} is open to other users, and holds keys and conversations.", closing(data))
    else:
        yield found("ok", f"{data} is private.")


def kernel_sandbox(installation: Installation) -> Iterator[Finding]:
    found = partial(Finding, "sandbox", "Sandbox")
    if (reason := installation.sandbox.reason) is None:
        yield found("ok", "It is active for commands and coding CLIs.")
        return
    why, remedy = _NO_SANDBOX[reason]
    if installation.config and installation.config.security.cli_sandbox == "required":
        refused = "security.cliSandbox is `required`, so commands and CLI turns with tools are refused."
        yield found("failure", f"There is none: {why}. {refused}", remedy)
    else:
        yield found("warning", f"There is none: {why}. Only the gate guards commands and coding CLIs.", remedy)


def is_open_to_others(folder: Path) -> bool:
    return bool(folder.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO))


def closing(folder: Path) -> str:
    return f"Run `chmod 700 {shlex.quote(str(folder))}`."
