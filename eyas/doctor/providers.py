"""Checks that the providers which are switched on have what they need. None is contacted."""

from collections.abc import Iterator
from functools import partial

from eyas.doctor.findings import Finding, Installation
from eyas.errors import StartError
from eyas.providers.registry import EMBEDDED, known_providers
from eyas.security.vault import Vault
from eyas.store import files
from eyas.store import providers as table


def providers(installation: Installation) -> Iterator[Finding]:
    found, home = partial(Finding, "providers", "Providers"), installation.home
    try:
        if not home.has_database():
            return
        with files.reading(home.database) as db:
            directory = table.load(db, Vault(home.master_key), known_providers(installation.environment))
    except (StartError, OSError):
        yield found("skipped", "Their settings cannot be read.")
        return
    enabled = [entry for entry in directory.entries.values() if entry.enabled]
    if keyless := [entry.provider.name for entry in enabled if entry.lacks_key]:
        yield found("warning", f"Switched on without a key: {', '.join(keyless)}.", "Enter it under Providers.")
    elif not enabled:
        yield found("warning", "None is switched on, so nothing can answer.", "Switch one on under Providers.")
    elif (default := directory.default) and default.provider_id != EMBEDDED and not directory.usable(default):
        problem = f"The default model, {default.provider_id}/{default.model_id}, is switched off or gone."
        yield found("warning", problem, "Choose another under Providers.")
    else:
        yield found("ok", f"Switched on: {', '.join(entry.provider.name for entry in enabled)}.")
