"""Makes a claimed home's database and key ready for use, or says why they cannot be."""

from eyas.home import Home
from eyas.security.vault import Vault
from eyas.store import files, sealed
from eyas.store.migrations import migrate


def open_data(home: Home) -> None:
    require_not_lost(home)
    migrate(home.database)
    vault = Vault(home.master_key)
    if not vault.has_key():
        with files.reading(home.database) as db:
            if sealed.exists(db):
                raise vault.wrong_key()
        vault.create_key()


def require_not_lost(home: Home) -> None:
    """The key is made after the database."""
    if home.master_key.exists() and not home.has_database():
        remedy = f"Put it back, or restore a backup into an empty home. To start afresh, move {home.data} away."
        raise files.DatabaseFault(f"The database {home.database} is missing or empty.", remedy)
