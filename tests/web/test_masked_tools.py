"""Tools on a remote model: it never sees a value, and no file ever gets a placeholder in a value's place."""

import json

import pytest

from tests.fakes.agent import allow, one_call, results_in, run, write
from tests.fakes.provider import chat_answer
from tests.harness import FAKE_IS_REMOTE

pytestmark = pytest.mark.config(FAKE_IS_REMOTE)


@pytest.fixture(autouse=True)
def nothing_leaks(api, provider):
    yield
    assert not any(value in json.dumps(provider.calls).lower() for value in ("firma.de", "12345678901", "555-2671"))


def test_a_file_comes_back_as_it_was_even_after_a_restart(api, provider, daemon, project, working):
    original = "anna@firma.de, Anna@Firma.de and the text [EMAIL_1]\naccount number 12345678901\n"
    (project / "a").write_text(original)
    allow(api, "write_file", "run_command")
    one_call(api, provider, working, run("cat a"), content="I am bob@firma.de")
    seen = "".join(results_in(provider.calls[-1])[0].splitlines(keepends=True)[:2])
    daemon.stop()
    one_call(daemon.start().api, provider, working, write("b", seen))
    assert (project / "b").read_text() == original
    assert json.loads(provider.calls[-1]["messages"][-2]["tool_calls"][0]["function"]["arguments"])["content"] == seen


def test_a_look_alike_in_an_attachment_or_typed_by_the_user_stays_itself(api, provider, project, working):
    allow(api, "write_file")
    api.turn(working, "I am bob@firma.de")
    template = api.post(f"/conversations/{working}/attachments", files={"file": ("t.txt", b"Dear [EMAIL_1]")})
    api.turn(working, "Keep [PHONE_4] too", attachmentIds=[template.json()["id"]])
    seen = provider.calls[-1]["messages"][-1]["content"].splitlines()[1]
    one_call(api, provider, working, write("b", f"{seen} [PHONE_4]"))
    assert (project / "b").read_text() == "Dear [EMAIL_1] [PHONE_4]"


def test_a_made_up_placeholder_is_never_stored_and_the_web_gets_none_turned_back(api, provider, working):
    allow(api, "write_file")
    for _ in range(2):
        assert (
            one_call(api, provider, working, write("c", "[EMAIL_99]"), content="anna@firma.de")["code"]
            == "unknown_placeholder"
        )
    fetch = one_call(api, provider, working, ("web_fetch", {"url": "https://other.example/?[EMAIL_1]"}))
    assert fetch["input"]["url"].endswith("[EMAIL_1]") and fetch["status"] == "needs_approval"


def test_a_known_value_stays_masked_without_its_keyword_and_before_the_judge(api, provider, project, working):
    (project / "a").write_text("account number 12345678901\nphone (415) 555-2671 of anna@firma.de\n")
    api.ok("PUT", "/routing/tiers/heartbeat", {"model": {"providerId": "vllm", "modelId": "fake-large"}})
    provider.answer = lambda request: chat_answer("ALLOW")
    one_call(api, provider, working, run("cat a"))
    for command, output in [
        ("awk 'NR == 1 {print $3}' a", "12345678901"),
        ("echo ssh [EMAIL_1] [ACCOUNT_1]", "ssh anna@firma.de 1"),
    ]:
        assert one_call(api, provider, working, run(command))["output"].startswith(output)
    for pattern in ("phone [PHONE_1]", r"\[PHONE_1\] of"):
        assert "a:2" in one_call(api, provider, working, ("grep", {"pattern": pattern}))["output"]
