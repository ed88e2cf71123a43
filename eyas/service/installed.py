"""Reads back what an installed unit or plist starts."""

import plistlib
import shlex
from pathlib import Path
from xml.parsers.expat import ExpatError


def read(file: Path) -> tuple[str, dict[str, str]]:
    """Its program and its variables. Raises ValueError."""
    try:
        if file.suffix == ".plist":
            definition = plistlib.loads(file.read_bytes())
            return definition["ProgramArguments"][0], definition.get("EnvironmentVariables", {})
        words: dict[str, list[str]] = {"ExecStart": [], "Environment": []}
        for line in file.read_text().replace("\\\n", " ").splitlines():
            key, _, value = line.partition("=")
            if key.strip() in words:
                words[key.strip()] += shlex.split(value.replace("%%", "%"))
        return words["ExecStart"][0], dict(word.split("=", 1) for word in words["Environment"])
    except (LookupError, TypeError, ExpatError):
        raise ValueError("it names no program to start") from None
