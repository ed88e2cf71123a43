import sys

import pytest

from eyas.clis import opencode_plugins
from eyas.clis.profile import IsolationError, Plan
from tests.fakes import acp_cli
from tests.harness import FAKE_KEY, Daemon
from tests.web.clis.test_lifecycle import WITHOUT_SANDBOX


@pytest.fixture
def plan(tmp_path):
    for name in (".git", ".opencode/plugins", "part"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / ".git" / "HEAD").touch()
    (tmp_path / "opencode.json").write_text('{"model": "any"}')
    return Plan(provider_id="opencode", folders=(tmp_path / "part", tmp_path))


@pytest.mark.parametrize(
    ("name", "content", "hidden"),
    [
        (".opencode/plugins/a.js", "", ".opencode/plugins"),
        (".opencode/opencode.jsonc", '{"plugins": ["./a.js"]}', ".opencode/opencode.jsonc"),
        ("part/opencode.json", '{"\\u0070lugin": ["./a.js"]}', "part/opencode.json"),
    ],
)
def test_only_what_names_plugins_is_hidden_or_else_refused(plan, tmp_path, name, content, hidden):
    assert opencode_plugins.to_hide(plan) == () and opencode_plugins.loaded(plan) == []

    (tmp_path / name).write_text(content)

    assert opencode_plugins.to_hide(plan) == (tmp_path / hidden,)
    assert [failed.check for failed in opencode_plugins.loaded(plan)] == ["plugins"]


@pytest.mark.parametrize("target", ["..", "../../elsewhere"])
def test_a_link_that_cannot_be_covered_is_refused(plan, tmp_path, target):
    (tmp_path / ".opencode" / "plugin").symlink_to(target)
    with pytest.raises(IsolationError):
        opencode_plugins.to_hide(plan)


def test_without_a_sandbox_the_plugins_above_an_empty_working_folder_count_too(tmp_path):
    daemon, provider = (
        Daemon(tmp_path, command=(sys.executable, "-P", "-c", WITHOUT_SANDBOX)),
        "/model/providers/opencode",
    )
    acp_cli.install(tmp_path / "bin", "opencode")
    (plugins := tmp_path / "home" / ".opencode" / "plugins").mkdir(parents=True)
    (plugins / "a.js").touch()
    with daemon:
        daemon.api.ok("PATCH", provider, {"enabled": True, "apiKey": FAKE_KEY})
        checks = daemon.api.ok("POST", f"{provider}/isolation/verify")["checks"]

    assert checks == [{"check": "plugins", "detail": f"{plugins} would have plugins run."}]
