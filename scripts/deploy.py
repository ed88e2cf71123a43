"""Writes the unit and the plist in `deploy/`: python -m scripts.deploy"""

from pathlib import Path

from eyas.service.definitions import LABEL, Service, plist, unit

FOLDER = Path(__file__).parent.parent / "deploy"

_UNIT_HEAD = """\
# For a user `eyas` whose home is /var/lib/eyas, with EYAS in a virtualenv at /opt/eyas or installed by pipx.
# `eyas service install --system` prints it with your own paths.

"""


def examples() -> dict[str, str]:
    def service(program: tuple[str, ...], home: str, path: str) -> Service:
        variables = {"PATH": f"{home}/.local/bin:{path}", "EYAS_HOME": f"{home}/.eyas"}
        return Service((*program, "serve"), variables, Path(home))

    linux = service(("/usr/bin/env", "eyas"), "/var/lib/eyas", "/opt/eyas/bin:/usr/local/bin:/usr/bin:/bin")
    macos = service(("/Users/you/.local/bin/eyas",), "/Users/you", "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin")
    return {"eyas.service": _UNIT_HEAD + unit(linux, "eyas"), f"{LABEL}.plist": plist(macos)}


if __name__ == "__main__":
    for name, text in examples().items():
        (FOLDER / name).write_text(text)
