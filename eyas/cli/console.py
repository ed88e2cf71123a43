"""Asking for a secret, and showing text that others have chosen."""

import getpass
import sys

from eyas.errors import StartError


def ask_secret(name: str, *, twice: bool) -> str:
    """At a terminal it is not shown. Otherwise it is the first line of stdin."""
    if not sys.stdin.isatty():
        return sys.stdin.readline().removeprefix("\ufeff").rstrip("\r\n")
    try:
        secret = getpass.getpass(f"{name}: ")
        if twice and getpass.getpass("Once more: ") != secret:
            raise StartError("The two differ. Nothing was changed.")
    except EOFError:
        return ""
    return secret


def printable(text: str) -> str:
    """A path or a CLI's own words may hold line breaks, escapes, or bytes that are no text."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
