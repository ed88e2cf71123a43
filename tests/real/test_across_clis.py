import json
from contextlib import ExitStack

import pytest

from tests.fakes import streams
from tests.fakes.agent import allow, rows
from tests.fakes.provider import FakeProvider
from tests.real.acp_kit import CONFIG, DIALECTS, model_for, no_notes
from tests.real.cli_kit import cli_daemon, loopback_only, programs, use

pytestmark = pytest.mark.real


def test_one_conversation_goes_from_an_api_model_through_every_cli(tmp_path):
    paths = programs(*DIALECTS)
    (folder := tmp_path / "project").mkdir()
    (baton := folder / "baton.txt").write_text("Held by the API.\n")
    with loopback_only() as variables, ExitStack() as stack:
        api = stack.enter_context(cli_daemon(tmp_path / "eyas", paths, CONFIG, **variables)).api
        api.use(first := stack.enter_context(FakeProvider()))
        no_notes(api)
        api.ok("POST", "/memory/notes", {"text": "The lighthouse keeper is called Marisol."})
        conversation = api.new_conversation(title="Relay", workingDirectories=[str(folder)])
        allow(api, "edit_file", conversationId=conversation)
        first.say("I have noted the walnut.")
        api.turn(conversation, "Remember the walnut.")
        said, holder = ["Remember the walnut.", "I have noted the walnut."], "the API"

        for provider_id, dialect in DIALECTS.items():
            model = model_for(stack.enter_context(FakeProvider()), provider_id)
            if dialect.protocol == "anthropic":
                streams.speak(model, "anthropic")
            use(api, provider_id, model.origin if dialect.protocol == "anthropic" else model.url)
            model.script(
                dialect.calls(dialect.read(str(baton))),
                dialect.calls(dialect.edit(str(baton), holder, provider_id)),
                dialect.calls(dialect.eyas("memory_search", query="lighthouse")),
                dialect.says(answer := f"{provider_id} has it now."),
            )
            question = f"Over to {provider_id}."

            turn = api.turn(conversation, question, provider=provider_id, model=f"{provider_id}-default")

            assert (turn.meta["outcome"], turn.meta["provider"], turn.text) == ("completed", provider_id, answer)
            assert [(row["name"], row["status"]) for row in rows(turn)] == [
                ("read_file", "succeeded"),
                ("edit_file", "succeeded"),
                ("memory_search", "succeeded"),
            ]
            assert baton.read_text() == f"Held by {provider_id}.\n"
            assert f"+Held by {provider_id}." in rows(turn)[1]["diff"]
            assert all(words in json.dumps(model.calls[0]) for words in [*said, question])
            last = model.calls[-1]
            assert len(model.calls) == 4 and "Marisol" in json.dumps((last.get("input") or last["messages"])[-2:])
            said, holder = [*said, question, answer], provider_id

        events = api.ok("GET", "/security/events")["events"]
        assert [(event["tool"], event["decision"]) for event in events] == [("edit_file", "allow")] * 4
