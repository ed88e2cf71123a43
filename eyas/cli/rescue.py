"""`eyas user reset-password` and `eyas forget-secrets`: ways back in for whoever can read the data folder."""

import os

import trio

from eyas.cli.console import ask_secret
from eyas.errors import StartError
from eyas.home import Home
from eyas.local_daemon import LocalDaemon
from eyas.record import new_id
from eyas.security import passwords
from eyas.security.access import User
from eyas.security.vault import Vault
from eyas.store import accounts, files, sealed
from eyas.store.migrations import migrate


def reset_password(username: str | None) -> int:
    home = _installed_home()
    if daemon := LocalDaemon.of(home):
        user = _user(home, username)
        daemon.call("PATCH", f"/users/{user.id}", {"password": _new_password(user), "disabled": False})
    else:
        with home.claimed():
            migrate(home.database)
            user = _user(home, username)
            password_hash = trio.run(passwords.hash_password, _new_password(user))
            with files.writing(home.database) as db:
                accounts.let_back_in(db, user, password_hash)
    print(f"{user.username} can log in with the new password. Their sessions have ended; their API keys still work.")
    return 0


def forget_secrets() -> int:
    home = _installed_home()
    with home.claimed():
        migrate(home.database)
        with files.writing(home.database) as db:
            try:
                sealed.require_readable(db, Vault(home.master_key))
            except StartError:
                mark = new_id()
            else:
                raise StartError("Every stored secret can be read, so none was forgotten.")
            files.copy(db, copy := home.database.with_name(f"eyas.with-secrets-{mark}.db"))
            sealed.forget(db)
        if home.master_key.exists():
            home.master_key.rename(home.master_key.with_name(f"master.key.unfitting-{mark}"))
    print(f"Enter the providers' keys and the MCP servers again. In case the key turns up, they are still in {copy}.")
    return 0


def _installed_home() -> Home:
    home = Home(os.environ)
    if not home.has_database():
        raise StartError(f"There is no database in {home.data}. Set EYAS_HOME as the daemon has it.")
    return home


def _user(home: Home, username: str | None) -> User:
    with files.reading(home.database) as db:
        if (owner := accounts.first_owner(db)) is None:
            raise StartError("EYAS has no owner yet. Open the set-up link that `eyas serve` prints.")
        if user := accounts.user_named(db, passwords.username_key(username)) if username else owner:
            return user
        names = ", ".join(user.username for user in accounts.users(db))
    raise StartError(f"There is no user named {username!r}. There are: {names}.")


def _new_password(user: User) -> str:
    return ask_secret(f"New password for {user.username}", twice=True)
