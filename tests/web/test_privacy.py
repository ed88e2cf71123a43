import json

import pytest

from tests.fakes.provider import FakeProvider, json_response
from tests.harness import FAKE_IS_REMOTE, Daemon, eventually

IBAN = "de89\u00a03704 0044 0532 0130 00"
PERSONAL = "Write to anna@firma.de or call +49 30 901820, and copy bob@firma.de."

pytestmark = pytest.mark.config(FAKE_IS_REMOTE)


def sent(provider):
    return json.dumps(provider.calls, ensure_ascii=False)


def audit(api):
    return [(entry["event"], entry["types"]) for entry in api.ok("GET", "/privacy/audit")["entries"]][::-1]


def test_values_are_masked_on_the_way_out_with_numbers_that_stay(api, provider):
    conversation = api.new_conversation()
    first = api.turn(conversation, PERSONAL)
    notes = api.post(f"/conversations/{conversation}/attachments", files={"file": ("n.txt", f"Pay {IBAN}".encode())})
    api.turn(conversation, "bob@firma.de again, commit 4f2a9c1 of v1.20.3", attachmentIds=[notes.json()["id"]])
    one, _, two = [message["content"] for message in provider.calls[1]["messages"][1:]]
    assert one == "Write to [EMAIL_1] or call [PHONE_1], and copy [EMAIL_2]."
    assert "Pay [IBAN_1]" in two and two.endswith("[EMAIL_2] again, commit 4f2a9c1 of v1.20.3")
    assert api.conversation(conversation)["messages"][0]["content"] == PERSONAL
    assert first.meta["notices"] == [{"code": "privacy_masked", "types": ["email", "phone"]}]
    assert audit(api)[0] == ("privacy.masked", {"email": 2, "phone": 1})


def test_a_blocked_value_is_refused_unstored_and_can_be_sent_masked(api, provider, daemon):
    conversation, content = api.new_conversation(), f"Pay {IBAN} and tell anna@firma.de"
    path = f"/conversations/{conversation}/messages"
    refused = api.post(path, json={"content": content})
    masked = "Pay [IBAN] and tell anna@firma.de"
    expected = {"error": "privacy_blocked", "code": "privacy_blocked", "types": ["iban"], "maskedContent": masked}
    assert refused.status_code == 422 and refused.json().items() >= expected.items()
    assert (api.conversation(conversation)["title"], api.conversation(conversation)["messages"], provider.calls) == (
        "",
        [],
        [],
    )
    assert api.post(path, json={"content": content, "privacy": "ignore"}).status_code == 400

    api.turn(conversation, content, privacy="mask")
    assert api.conversation(conversation)["messages"][0]["content"] == masked
    assert provider.calls[0]["messages"][-1]["content"] == "Pay [IBAN] and tell [EMAIL_1]"
    assert audit(api)[:2] == [("privacy.inbound_refused", {"iban": 1}), ("privacy.inbound_masked", {"iban": 1})]
    with daemon.database() as db:
        assert "0532 0130" not in "".join(db.iterdump()) + daemon.log
    assert "anna" not in api.get("/privacy/audit").text


def test_masking_goes_by_destination(tmp_path):
    with Daemon(tmp_path / "local") as daemon, FakeProvider() as provider:
        api = daemon.api
        api.use(provider, "groq")
        conversation = api.new_conversation()
        assert api.turn(conversation, f"{PERSONAL} {IBAN}").meta["notices"] == []
        assert "anna@firma.de" in sent(provider) and audit(api) == []
        api.ok("PUT", "/routing/tiers/standard", {"model": {"providerId": "groq", "modelId": "fake-small"}})
        auto = api.new_conversation(modelBinding="auto")
        assert api.post(f"/conversations/{auto}/messages", json={"content": IBAN}).status_code == 422

        daemon.stop()
        (daemon.home / "config").mkdir()
        (daemon.home / "config" / "local.yaml").write_text("privacy.loopbackIsLocal: false")
        provider.requests.clear()
        assert daemon.start().api.turn(conversation, "And now?").meta["outcome"] == "completed"
        assert "[EMAIL_1]" in sent(provider) and "[IBAN_1]" in sent(provider) and "anna" not in sent(provider)


def test_every_kind_of_call_is_masked(api, provider):
    model = {"providerId": "vllm", "modelId": "fake-small"}
    api.ok("PUT", "/routing/tiers/standard", {"model": model, "fallback": model | {"modelId": "fake-large"}})
    for name in ("triage", "heartbeat"):
        api.ok("PUT", f"/routing/tiers/{name}", {"model": model})
    conversation = api.new_conversation(modelBinding="auto")
    provider.say("standard")
    provider.script(json_response({"error": "no"}, 401))
    assert api.turn(conversation, PERSONAL).meta["model"] == "fake-large"
    eventually(lambda: len(provider.calls) == 5)  # With the title and the memory capture.
    api.ok("PUT", "/memory/settings", {"capture": False})
    api.turn(conversation, "Now ask carl@firma.de and bob@firma.de")
    api.ok("POST", f"/conversations/{conversation}/compact")
    api.turn(conversation, "Go on")
    assert "Now ask [EMAIL_3] and [EMAIL_2]" in provider.calls[-1]["messages"][1]["content"]
    api.ok("POST", "/model/complete", {"system": PERSONAL, "messages": [{"role": "user", "content": IBAN}]})
    assert "firma.de" not in sent(provider) and "0532" not in sent(provider)
    assert len(provider.calls) == 11


def test_the_policy_can_be_changed_tried_out_and_switched_off(api, provider, daemon):
    custom = [{"name": "Ticket", "pattern": r"ACME-\d+", "action": "block"}]
    api.ok("PUT", "/privacy/policy", {"actions": {"email": "warn"}, "custom": custom})
    assert api.put("/privacy/policy", json={"custom": [{"name": "x", "pattern": "("}]}).status_code == 400
    daemon.stop()
    api = daemon.start().api
    assert api.ok("POST", "/privacy/preview", {"text": "ACME-7 anna@firma.de"})["masked"] == "[TICKET_1] anna@firma.de"
    conversation = api.new_conversation()
    assert api.post(f"/conversations/{conversation}/messages", json={"content": "ACME-7"}).json()["types"] == ["Ticket"]
    assert api.turn(conversation, "anna@firma.de").meta["notices"] == [{"code": "privacy_warning", "types": ["email"]}]
    api.ok("PUT", "/privacy/policy", {"enabled": False})
    api.turn(conversation, IBAN)
    assert IBAN in sent(provider)
