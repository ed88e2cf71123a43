import json
import sys

import pytest

from eyas.clis import claude_login
from eyas.clis.claude_login import login_of
from eyas.clis.homes import Synced
from eyas.clis.profile import Binary, Site

STORED = json.dumps({"claudeAiOauth": {"accessToken": "access", "refreshToken": "refresh"}})
HOST = {"AWS_PROFILE": "work", "CLOUD_ML_REGION": "eu", "OPENAI_API_KEY": "other", "CLAUDE_CODE_SSE_PORT": "1"}


@pytest.fixture
def login(tmp_path, monkeypatch):
    monkeypatch.setattr(claude_login, "_from_keychain", lambda: b"")

    def of(base_url=None, api_key=None, **variables):
        binary = Binary("claude", "host", (0, 0, 0), (), ())
        own = {"base_url": base_url, "api_key": api_key, "host_environment": HOST | variables}
        return login_of(Site(binary=binary, home=tmp_path / "own", host_home=tmp_path, **own))

    return of


def test_a_key_or_a_token_passes_alone(login, tmp_path):
    assert login() is None
    for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"):
        assert login(**{name: "x"}).environment == {name: "x"}
    (tmp_path / ".claude.json").write_text('{"primaryApiKey": "console", "env": {"ANTHROPIC_BASE_URL": "x"}}')
    assert login().environment == {"ANTHROPIC_API_KEY": "console"}


def test_each_cloud_gets_its_own_variables_and_files(login, tmp_path):
    (tmp_path / ".aws").mkdir()
    bedrock = login(CLAUDE_CODE_USE_BEDROCK="1")
    assert bedrock.environment == {"CLAUDE_CODE_USE_BEDROCK": "1", "AWS_PROFILE": "work"}
    assert bedrock.links == {".aws": tmp_path / ".aws"} and bedrock.read_only == (tmp_path / ".aws",)
    vertex = login(CLAUDE_CODE_USE_VERTEX="1", GOOGLE_APPLICATION_CREDENTIALS=str(tmp_path / "key.json"))
    assert vertex.read_only == (tmp_path / "key.json",) and "AWS_PROFILE" not in vertex.environment
    assert vertex.environment["CLOUD_ML_REGION"] == "eu"


def test_the_keychain_lends_only_its_access_token(login, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(claude_login, "_from_keychain", STORED.encode)
    assert login().environment == {"CLAUDE_CODE_OAUTH_TOKEN": "access"}


def test_the_hosts_login_goes_to_no_remote_gateway(login):
    assert login("https://gateway.invalid", ANTHROPIC_API_KEY="host") is None
    given = login("https://gateway.invalid", "own", ANTHROPIC_AUTH_TOKEN="host").environment
    assert given == {"ANTHROPIC_BASE_URL": "https://gateway.invalid", "ANTHROPIC_API_KEY": "own"}


def test_a_synced_file_takes_only_a_whole_change_and_the_hosts_comes_first(tmp_path):
    copy, original, other = (tmp_path.resolve() / f"{name}.json" for name in ("copy", "original", "other"))
    original.write_text("[1]")
    other.write_text("[9]")
    synced = Synced(copy, original)
    synced.sync()
    for ours, theirs, expected in (
        ("[2", None, "[1]"),
        ("{}", None, "[1]"),
        ("[2]", None, "[2]"),
        ("[3]", "[4]", "[4]"),
    ):
        copy.write_text(ours)
        if theirs:
            original.write_text(theirs)
        synced.sync()
        assert original.read_text() == expected
    assert copy.read_text() == "[4]"
    copy.unlink()
    copy.symlink_to(other)
    synced.sync()
    assert original.read_text() == "[4]"
