"""Says what is wrong in a YAML file that a person has written."""

import re

import yaml

# Slips that cannot be seen in an editor, and that the parser's own words do not name.
_UNSEEN = (
    (re.compile(r" *\t"), "this line is indented with a tab. Use spaces."),
    (re.compile(r"[^#\"']*:\xa0|[ -]*\xa0"), "this line has a no-break space, as pasted text may. Type a plain one."),
)


def problem_in(content: bytes, error: yaml.MarkedYAMLError) -> str:
    noticed_at = error.problem_mark.line + 1 if error.problem_mark else 1
    for number, line in enumerate(content.decode(errors="replace").splitlines()[:noticed_at], 1):
        for slip, remedy in _UNSEEN:
            if slip.match(line):
                return f"line {number}: {remedy}"
    return f"line {noticed_at}: {error.problem}"
