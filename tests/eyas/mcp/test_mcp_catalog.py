import re

import pytest

from eyas.errors import Refusal
from eyas.mcp.browser_flags import refuse_unsafe_browser
from eyas.mcp.catalog import entries, entry, settings_for
from eyas.mcp.memory_stores import blocked_reason
from tests.eyas.folders.kit import World


def test_exactly_the_memory_stores_are_refused(tmp_path):
    world = World(tmp_path)
    places = world.places()
    assert {one.id for one in entries() if one.memory_store} == {"memory", "qdrant", "obsidian"}
    for one in entries():
        assert one.memory_store == (one.setup == "unavailable")
        if one.memory_store:
            assert (
                blocked_reason(places, one.command, one.args, one.env, one.url, str(tmp_path / "empty")).code
                == "package"
            )
            with pytest.raises(Refusal) as refused:
                settings_for(one, {})
            assert (refused.value.status, refused.value.code) == (409, "memory_store_blocked")
        else:
            made = settings_for(one, {key.name: str(world.project) for key in one.keys})
            assert (
                blocked_reason(places, made.command, made.args, made.env, made.url, str(tmp_path / "empty")) is None
            ), one.id
            refuse_unsafe_browser(places, made.command, made.args, made.env)


def test_every_server_is_pinned_and_has_been_started_unless_it_needs_an_account():
    assert len({one.id for one in entries()}) == len(entries())
    for one in entries():
        needs_account = one.oauth or any(key.required and key.url for key in one.keys)
        assert one.started or needs_account or one.memory_store, one.id
        if one.transport == "stdio":
            assert any(re.fullmatch(r".+@\d+\.\d+\.\d+", word) for word in (one.package or "", *one.args)), one.id
        assert (one.setup == "keys") == (one.oauth or any(key.required for key in one.keys)), one.id
        # Any user of the machine can read a command line.
        assert not any(f"{{{key.name}}}" in "".join(one.args) for key in one.keys if key.kind == "secret")


def test_values_go_into_arguments_variables_or_the_bearer_key():
    made = settings_for(entry("supabase"), {"SUPABASE_ACCESS_TOKEN": " t0ken\n", "project": "{x}"})
    assert (made.name, made.args[-1], made.env) == ("supabase", "--project-ref={x}", {"SUPABASE_ACCESS_TOKEN": "t0ken"})
    made = settings_for(entry("github"), {"token": "t0ken"})
    assert (made.transport, made.api_key, made.env) == ("http", "t0ken", {})
    assert settings_for(entry("filesystem"), {"folder": '"~/My Work"'}, {"HOME": "/u"}).args[-1] == "/u/My Work"
    assert settings_for(entry("context7"), {"CONTEXT7_API_KEY": ""}).env == {}
    made = settings_for(entry("agent-browser"), {}, {"EYAS_AGENT_BROWSER_BIN": "/opt/ab"})
    assert (made.command, made.args) == ("/opt/ab", ("mcp", "--tools", "core,state"))


@pytest.mark.parametrize(
    ("values", "field"),
    [
        ({}, "folder"),
        ({"folder": "--help"}, "folder"),
        ({"folder": "/a\0b"}, "folder"),
        ({"folder": "/a", "NODE_OPTIONS": "x"}, "NODE_OPTIONS"),
    ],
)
def test_a_bad_value_is_refused_by_name(values, field):
    with pytest.raises(Refusal) as refused:
        settings_for(entry("filesystem"), values)
    assert (refused.value.status, refused.value.values["field"]) == (400, field)
