import json
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eyas.clis import grok_checks, sign_in, toml
from eyas.clis.acp import wire
from eyas.clis.planning import Grant, plan_of
from eyas.clis.profile import Plan, profile_of
from eyas.providers.catalog import price_of
from eyas.providers.request import ToolDefinition
from tests.fakes.acp_cli import clean_report
from tests.fakes.wire import model_request

RUN = Path("/run/home")
OURS = {"role": "user", "path": f"{RUN}/.grok/config.toml"}


def layers(*more):
    return {"configSources": {"layers": [OURS, *more]}}


@pytest.mark.parametrize(
    ("planted", "checks"),
    [
        ({}, []),
        ({"permissions": clean_report(RUN)["permissions"] | {"enforced": []}}, ["approval_lock"]),
        ({"permissions": clean_report(RUN)["permissions"] | {"sources": ["/etc/claude"]}}, ["approval_lock"] * 2),
        ({"permissions": None}, ["check_failed"]),
        (layers({"role": "managed", "path": "/etc/grok/managed_config.toml"}), ["approval_lock"]),
        (layers({"role": "managed", "path": "managed_config.toml", "note": "empty"}), []),
        (layers(OURS | {"note": "parse error"}), ["approval_lock"]),
        (layers({"role": "project"}), ["trusted_folder"]),
        (layers({"role": "project"}) | {"projectTrusted": False}, []),
        ({"mcpServers": [{"name": "vault", "disabledReason": "not allowed"}]}, []),
        ({"mcpServers": [{"name": "eyas"}], "lspServers": [{}]}, ["mcp_servers", "plugins"]),
        ({"skills": [{"name": "one"}, {"name": "two", "disabled": True}]}, ["instructions"]),
        ({"agents": [{"source": {"type": "user"}}, {"source": {"type": "builtin"}}]}, ["instructions"]),
        ({"externalCompat": {"cells": [{"enabled": True}]}}, ["imports"]),
    ],
)
def test_groks_report_is_judged(planted, checks):
    report = json.dumps(clean_report(RUN) | planted).encode()

    assert [failed.check for failed in grok_checks.of_report(0, report, RUN)] == checks


def test_a_call_is_put_in_common_terms():
    arguments = {"pattern": "../x", "path": "../second", "glob": None, "-i": True, "multiline": False}

    common = profile_of("grok-cli").common_call("grep", arguments)

    assert common == ("grep", {"pattern": "../x", "path": "../second", "ignore_case": True})


def test_without_a_sandbox_kimi_is_kept_from_a_repository_that_has_agents(tmp_path):
    plan = Plan(provider_id="kimi-cli", folders=(tmp_path / "part",))
    for name in (".git", "part", ".kimi-code/agents"):
        (tmp_path / name).mkdir(parents=True)
    assert profile_of("kimi-cli").unhidden(plan) == []

    (tmp_path / ".kimi-code/agents/agent.md").touch()

    assert [failed.check for failed in profile_of("kimi-cli").unhidden(plan)] == ["instructions"]


@pytest.mark.parametrize(
    ("error", "code"),
    [
        ({"code": -32603, "message": "Internal error", "data": "Unauthorized (401) from x"}, "provider_auth"),
        ({"code": -32603, "data": {"message": "no", "http_status": 400}}, "provider_rejected"),
        ({"code": -32603, "message": "slow down", "data": {"code": "provider.rate_limit"}}, "rate_limited"),
        ({"code": [], "message": None, "data": 3}, "provider_error"),
    ],
)
def test_an_error_gets_its_code_and_names_the_cli(error, code):
    failure = wire.failure(error, "Kimi Code CLI")

    assert (failure.code, failure.passing) == (code, False) and failure.detail.startswith("Kimi Code CLI")


@given(st.dictionaries(st.text(), st.one_of(st.text(), st.booleans(), st.dictionaries(st.text(), st.lists(st.text())))))
def test_settings_read_back_as_written(settings):
    assert tomllib.loads(toml.dumps(settings)) == settings


def test_the_last_whole_code_of_a_login_counts():
    block = "Opening: https://k.example/d?user_code={0}\nenter code: {0}\nCode expires in 900s.\n"

    said = sign_in.said(
        f"{block.format('OLD-1111')}{block.format('NEW-2222')}https://k.example/d?user_code=CUT".encode()
    )

    assert (said.link, said.code) == ("https://k.example/d?user_code=NEW-2222", "NEW-2222")


def test_kimi_is_priced_as_on_its_api_unless_a_gateway_serves_it():
    own, gateway = (SimpleNamespace(base_url=url) for url in (None, "http://127.0.0.1:9/v1"))
    price = profile_of("kimi-cli").price

    assert price(own, "kimi-code/kimi-for-coding") == price_of("kimi", "kimi-k2.7-code") != price(own, "kimi-k3")
    assert price(own, "kimi-k3") and price(gateway, "kimi-k3") is None


def test_only_grok_is_told_to_search_for_the_bridged_tools():
    granted = Grant(bridged=(ToolDefinition("memory_search", "", {}),))

    grok, kimi = (plan_of(profile_of(name), model_request(), granted).system for name in ("grok-cli", "kimi-cli"))

    assert "eyas__memory_search" in grok and "use_tool" in grok and "use_tool" not in kimi
