"""Refuses browser servers set up to reach the user's own browser, or to call a model past EYAS."""

import re
from collections.abc import Mapping, Sequence

from eyas.errors import Refusal
from eyas.folders.places import Places
from eyas.mcp.mentions import mentions

_SERVER = re.compile(r"chrome-devtools-mcp|agent-browser|@playwright/mcp|playwright-mcp")
_AUTO_CONNECT = re.compile(r"--auto-?connect(?!=false)(?:=.*)?")
_PROFILE = re.compile(
    r"/(?:\.config|application support)/"
    r"(?:google-chrome[\w-]*|google/chrome[\w ]*|chromium|bravesoftware|microsoft[- ]edge)(?:/|$)"
)


def refuse_unsafe_browser(places: Places, command: str | None, args: Sequence[str], env: Mapping[str, str]) -> None:
    variables = places.variables() | dict(env)
    if not _SERVER.search(" ".join([command or "", *args])):
        return
    for mention in mentions([command or "", *args, *env.values()], variables):
        text = mention.text.lower()
        if _AUTO_CONNECT.fullmatch(text):
            raise _refusal("--autoConnect", "would hand a model the browser in which you are signed in")
        if _PROFILE.search(text):
            raise _refusal("Your everyday browser profile", "would hand a model every site where you are signed in")
        if text == "all" and mention.after == "--tools":
            raise _refusal("--tools all", "includes a chat that calls a model outside EYAS")


def _refusal(what: str, problem: str) -> Refusal:
    found = what if what.startswith("--") else "--userDataDir"
    return Refusal(400, "unsafe_browser_flag", f"{what} {problem}. Leave it out.", field="args", found=found)
