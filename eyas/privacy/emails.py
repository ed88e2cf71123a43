"""E-mail addresses, told from the other things that hold an @."""

import re
from collections.abc import Iterator

from eyas.privacy.text import Hit

# Latin, Greek and Cyrillic. Scripts that are written without spaces would join the address to its sentence.
_LETTERS = r"A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u0300-\u04ff\u1e00-\u1eff"
_LABEL = rf"[{_LETTERS}0-9][{_LETTERS}0-9-]{{0,62}}+"
_DOMAIN = re.compile(
    rf"@(?<=[{_LETTERS}0-9_+-]@)((?:{_LABEL}\.){{1,8}}(xn--[a-z0-9-]{{2,59}}|[{_LETTERS}]{{2,24}}+))(?![0-9@]|_+[^\W_])"
)
_LOCAL_BACKWARDS = re.compile(rf"(?:[{_LETTERS}0-9_%+-]|\.(?!\.)|'(?=[{_LETTERS}](?![{_LETTERS}])[^=(]))+")
_ESCAPE = re.compile(r"(?<=\\)(?:[nrt]|u[0-9a-fA-F]{4})")
# A login: in a URL, or on the command line of ssh.
_LOGIN = re.compile(r"(?:://[^\s/@?#,\"'<>]*|\b(?:ssh|sftp|mosh|ssh-copy-id) (?:-\w+ (?:[^\s@]+ )?)*)\Z")
# A call, a path on a host, or more of a name.
_CODE_GOES_ON = re.compile(r"\((?![\w ]*[ A-Z])|:[~/]|:[\w.-]+(?:/|\.git)|\.\w*_")
_NOT_A_DOMAIN = re.compile(r"(?:self|this|cls|np|numpy|torch|tf|jnp)\.|\d+(?:\.\d+)?x\.|v?\d+\.(?:\d+|x)\b|[^.]+\.py$")
_FILE_ENDINGS = frozenset(
    re.findall(
        r"\w+",
        """png jpg jpeg gif svg webp avif ico pdf js mjs cjs jsx ts tsx css scss json yaml yml toml lock txt log html
        htm xml csv tgz gz zip whl patch diff conf service socket timer target mount slice pyc dll exe""",
    )
)
# SSH names its algorithms like addresses.
_ALGORITHM_DOMAINS = frozenset({"openssh.com", "libssh.org"})


def emails(text: str) -> Iterator[Hit]:
    taken = 0
    for match in _DOMAIN.finditer(text):
        at, end = match.span()
        domain = match[1].lower()
        if match[2].lower() in _FILE_ENDINGS or _NOT_A_DOMAIN.match(domain) or _CODE_GOES_ON.match(text, end):
            continue
        backwards = _LOCAL_BACKWARDS.match(text[max(taken, at - 128) : at][::-1])
        if backwards is None:
            continue
        start = at - backwards.end()
        if escape := _ESCAPE.match(text, start, at):
            start = escape.end()
        local = text[start:at].lstrip(".+-_%'")
        start = at - len(local)
        if not local or local == "git" or (domain in _ALGORITHM_DOMAINS and "-" in local):
            continue
        if _LOGIN.search(text, max(0, start - 80), start):
            continue
        taken = end
        yield start, end, "email", f"{local.lower()}@{domain}"
