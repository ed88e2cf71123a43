"""The daemon sends codes, and the page's catalogs must have words for each."""

import ast
import re
from typing import get_args

import pytest

from eyas.agents.built_in import FIRST_AGENTS
from eyas.clis.profile import Check
from eyas.conversations.outcome import ErrorKind
from eyas.folders.places import DESCRIPTIONS
from eyas.folders.rules import CONTAINS
from eyas.gate.resuming import REPEAT
from eyas.isolation import sandbox
from eyas.privacy.policy import TYPES
from eyas.providers.registry import BUILT_IN
from tests.harness import ROOT

CATALOGS = ROOT / "web" / "ui" / "src" / "i18n"
LANGUAGES = ("en", "de", "fr")
# Each comes with a `kind`, and says no more than that does.
SAID_BY_THEIR_KIND = {
    "ModelDiscoveryFailed",
    "provider_auth",
    "provider_error",
    "provider_rejected",
    "provider_timeout",
    "provider_unavailable",
    "rate_limited",
    "stream_cut",
    "unreachable",
}
# Put together at run time, where reading the source does not find them.
COMPOSED = {
    *("embedded_download", "embedded_convert", "embedded_load"),
    *("privacy_masked", "privacy_warning"),
    *DESCRIPTIONS,
    *CONTAINS.values(),
    *("bad_request", "not_found", "method_not_allowed"),
}
# Their `code` is the reason on a tool row or within another message, and never an error or a notice of its own.
NOT_MESSAGES = {"ToolDenied", "Output", "ToolResult", "result", "Unreadable", "Blocked"}
# Verdicts that reach neither a row nor the record: a read's, and one that is still to be judged.
NEVER_SHOWN = {"green", "side_effect"}


def catalog(language, name="*"):
    source = "".join(file.read_text() for file in (CATALOGS / language).glob(f"{name}.ts"))
    return dict(re.findall(r"""^  "([\w.-]+)":\s+["'](.*)["'],$""", source, re.MULTILINE))


def texts(node):
    if isinstance(node, ast.IfExp):
        return texts(node.body) + texts(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def parameters(node):
    """Of a function, or of a class by its `__init__` or else its fields."""
    if isinstance(node, ast.ClassDef):
        if init := next((one for one in node.body if getattr(one, "name", None) == "__init__"), None):
            return parameters(init)
        return [ast.unparse(one.target) for one in node.body if isinstance(one, ast.AnnAssign)]
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        return [one.arg for one in node.args.args if one.arg not in ("self", "cls")]
    return []


def codes_in(sources):
    """Every text that is passed, stored or assigned as a `code`."""
    modules = [list(ast.walk(ast.parse(source))) for source in sources]
    # Two modules may give one private name to different things.
    public = {name: at for nodes in modules for name, at in code_places(nodes).items() if not name.startswith("_")}
    # A subclass of Refusal passes its code on.
    inherited = {"__init__": public["Refusal"]}
    return {code for nodes in modules for code in codes_among(nodes, public | code_places(nodes) | inherited)}


def code_places(nodes):
    return {node.name: names.index("code") for node in nodes if "code" in (names := parameters(node))}


def codes_among(nodes, places):
    found = []
    for node in nodes:
        if isinstance(node, ast.Call):
            name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
            if name in NOT_MESSAGES:
                continue
            found += [text for one in node.keywords if one.arg == "code" for text in texts(one.value)]
            if name == "not_found":
                found += [f"{what}_not_found" for what in texts(node.args[0])]
            elif name in places and places[name] < len(node.args):
                found += texts(node.args[places[name]])
        elif isinstance(node, ast.Dict):
            found += [
                text
                for key, one in zip(node.keys, node.values, strict=True)
                if texts(key) == ["code"]
                for text in texts(one)
            ]
        elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]).lower() == "code":
            found += texts(node.value)
    return set(found)


def reasons_in(sources):
    """Every text that is given as the reason of a verdict, a denial or a tool's result."""
    found = []
    for call in (node for source in sources for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)):
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
        if name in ("Verdict", "ToolDenied", "Output", "ToolResult", "result"):
            given = {"Verdict": call.args[1:2], "ToolDenied": call.args[:1]}.get(name, [])
            given += [one.value for one in call.keywords if one.arg in ("code", "reason")]
            found += [text for one in given for text in texts(one)]
    return set(found)


@pytest.fixture(scope="module")
def sources():
    files = [*(ROOT / "eyas").rglob("*.py"), *(ROOT / "actors").rglob("*.py"), *(ROOT / "web").glob("*.py")]
    return [file.read_text() for file in [*files, *(ROOT / "web" / "api").rglob("*.py")]]


@pytest.fixture(scope="module")
def raised(sources):
    return codes_in(sources)


def test_codes_are_found_however_they_are_raised(raised):
    one_of_each = {"bad_login", "tier_not_found", "no_credit", "tls_failed", "failover", "store_unavailable"}
    assert raised >= one_of_each | SAID_BY_THEIR_KIND | {"budget_warning"}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_code_kind_and_privacy_type_is_translated(raised, language):
    words = catalog(language)
    codes = (raised | COMPOSED) - SAID_BY_THEIR_KIND
    assert sorted(code for code in codes if not (words.get(f"error.{code}") or words.get(f"notice.{code}"))) == []
    keys = [f"kind.{kind}" for kind in get_args(ErrorKind)] + [f"privacyType.{name}" for name in TYPES]
    assert [key for key in keys if not words.get(key)] == []


def test_every_reason_of_a_tool_row_and_of_a_missing_sandbox_is_translated(sources):
    reasons = reasons_in(sources) | {REPEAT, "exit_status", *(f"search_too_broad.{kind}" for kind in CONTAINS)}
    assert reasons >= {"no_judge", "invalid_call", "hard_link", "after_approval"} | NEVER_SHOWN
    # A row takes a server's failure from the errors, so that it reads as on the server's card.
    keys = {f"{'error' if one == 'mcp_tool_error' else 'reason'}.{one}" for one in reasons - NEVER_SHOWN}
    keys |= {f"sandboxRemedy.{reason}" for reason in get_args(sandbox.Reason)}
    for language in LANGUAGES:
        assert sorted(keys - catalog(language).keys()) == [], language


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_cli_and_each_of_its_checks_is_described(language):
    clis = [provider.id for provider in BUILT_IN if provider.kind == "cli"]
    keys = {f"{group}.{cli}" for group in ("cliChecks", "cliRisk") for cli in clis}
    keys |= {f"cliCheck.{check}" for check in get_args(Check)}
    assert clis and sorted(keys - catalog(language).keys()) == []


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_a_translation_fills_in_the_same_values(language):
    def blanks(words):
        return {key: set(re.findall(r"\{\w+\}", text)) for key, text in words.items()}

    assert blanks(catalog(language)) == blanks(catalog("en"))


def test_the_first_load_asks_for_no_text_that_comes_later():
    files = [CATALOGS.parent / "main.tsx"]
    for file in files:
        for path in re.findall(r'^import (?!type )(?:[^;]*? from )?"(\.[^"]*)";', file.read_text(), re.MULTILINE):
            found = [(file.parent / f"{path}{end}").resolve() for end in (".ts", ".tsx", "/index.ts")]
            files += [one for one in found if one.exists() and one not in files]
    code = "".join(file.read_text() for file in files)
    first = catalog("en", "labels") | catalog("en", "codes")
    # A code that has no text yet is shown in the daemon's own words.
    groups = tuple(set(re.findall(r"`(\w+\.)\$\{", code)) - {"error.", "notice."})
    asked = {key for key in catalog("en") if f'"{key}"' in code or key.startswith(groups)}
    assert {"composer.send", "builtIn.general"} <= asked and sorted(asked - first.keys()) == []


def test_each_built_in_agents_description_is_in_the_catalog():
    for agent in FIRST_AGENTS:
        assert catalog("en")[f"builtInAgent.{agent.description.replace(' ', '-')}"] == agent.description
