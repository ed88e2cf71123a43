"""The references in `docs/` say what the code does. The settings are checked in `tests/eyas/test_config.py`."""

import re

from eyas.cli.main import parser
from scripts import api_reference
from tests.harness import ROOT

# What EYAS passes to its own children, and the beginning of two names.
NOT_FOR_USERS = {"EYAS_EMBEDDED_KEY", "EYAS_JOB", "EYAS_SETUP_"}


def test_the_route_reference_is_current():
    assert api_reference.PAGE.read_text() == api_reference.reference(), "run python -m scripts.api_reference"


def test_every_variable_is_described_and_no_other():
    def variables(*files):
        return {name for file in files for name in re.findall(r"\bEYAS_[A-Z_]+", file.read_text())}

    code = [file for package in ("eyas", "actors", "supervisors", "web/api") for file in (ROOT / package).rglob("*.py")]
    assert variables(*code) - NOT_FOR_USERS == variables(ROOT / "docs" / "configuration.md")


def test_every_command_is_described():
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    commands = re.findall(r"^    ([a-z][\w-]+)", parser().format_help(), re.MULTILINE)
    assert "serve" in commands and [one for one in commands if f"eyas {one}" not in manual] == []
