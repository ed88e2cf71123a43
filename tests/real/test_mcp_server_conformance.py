"""The official conformance suite against `/mcp`. Every check must pass, or be listed here with its reason."""

import json
import re
import subprocess

import pytest

from tests.harness import clean_environment
from tests.real.mcp_targets import sample_server, with_key
from tests.real.npm import CONFORMANCE, npm_command

pytestmark = pytest.mark.real

# By scenario, or by `scenario/check`.
EXCEPTIONS = {
    r"(prompts|resources|completion|logging)-.*|sep-2164-resource-not-found|tools-call-with-logging"
    r"|caching/sep-2549-(prompts|resources)-.*|server-stateless/sep-2575-server-no-log-without-loglevel": (
        "only the capability `tools` is declared"
    ),
    r"elicitation-.*|tools-call-(elicitation|sampling)|input-required-result-.*"
    r"|server-stateless/sep-2575-(server-rejects-undeclared-capability|missing-capability-http-400)": (
        "no tool asks anything of the client"
    ),
    r"server-sse-.*|tools-call-with-progress|server-stateless/sep-2575-http-server-no-independent-requests-on-stream": (
        "there are no sessions and no streams, and both are optional"
    ),
    r"tools-call-(audio|embedded-resource|mixed-content)": "results hold only text and images",
    r"http-custom-header-server-validation": "no tool mirrors an argument into a header",
}
# These call the suite's own tools by name, which only the sample server has.
NEED_SAMPLES = {"tools-call-simple-text", "tools-call-image", "tools-call-error", "json-schema-2020-12"}
MUST_RUN = {
    "2025-11-25": {"server-initialize", "ping", "tools-list", "dns-rebinding-protection"},
    "2026-07-28": {"server-stateless", "http-header-validation", "caching", "tools-list", "dns-rebinding-protection"},
}


def checks_of(url, revision, folder):
    """Each as (scenario, check, status, message)."""
    options = ["--url", url, "--suite", "all", "--spec-version", revision, "--output-dir", str(folder / "results")]
    command = [*npm_command(CONFORMANCE), "server", *options]
    subprocess.run(command, env=clean_environment(folder), cwd=folder, capture_output=True, check=False)
    return [
        (
            re.fullmatch(r"server-(.+)-\d{4}-\d\d-\d\dT.*", file.parent.name)[1],
            c["id"],
            c["status"],
            c.get("errorMessage"),
        )
        for file in folder.glob("results/*/checks.json")
        for c in json.loads(file.read_text())
    ]


def unexplained(checks):
    def is_excepted(*names):
        return any(re.fullmatch(pattern, name) for pattern in EXCEPTIONS for name in names)

    return [c for c in checks if c[2] in ("FAILURE", "WARNING") and not is_excepted(c[0], f"{c[0]}/{c[1]}")]


def passed(checks):
    return {scenario for scenario, check, status, _ in checks if status == "SUCCESS" and check != "wire-schema-valid"}


@pytest.mark.parametrize("revision", MUST_RUN)
def test_the_daemon_conforms(daemon, tmp_path, revision):
    with with_key(daemon, daemon.api.ok("POST", "/api-keys", {"name": "suite", "scopes": ["mcp"]})["key"]) as url:
        checks = checks_of(url, revision, tmp_path)
    assert [check for check in unexplained(checks) if check[0] not in NEED_SAMPLES] == []
    assert MUST_RUN[revision] <= passed(checks)


@pytest.mark.parametrize("revision", MUST_RUN)
def test_the_same_code_conforms_with_the_suites_own_tools(tmp_path, revision):
    with sample_server() as url:
        checks = checks_of(url, revision, tmp_path)
    assert unexplained(checks) == []
    assert MUST_RUN[revision] | NEED_SAMPLES <= passed(checks)
