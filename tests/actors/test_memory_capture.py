"""Capture, in the real tree, against a scripted provider."""

import json

import pytest
import trio

from actors.background import Errand, ask
from actors.memory import capture_spec
from actors.runtime.supervision import start_child
from eyas.config import Memory, Privacy
from eyas.memory.notes import NotePatch, edited
from eyas.providers.models import ModelFacts, ModelRef
from eyas.providers.settings import ProviderPatch
from eyas.routing.calls import Origin
from eyas.routing.tiers import Tier
from eyas.store import notes
from tests.actors.memory_kit import ADA, new_home, running_tree, write
from tests.fakes.provider import Gate, json_response
from tests.harness import FAKE_KEY

MODEL = ModelRef("vllm", "fake-small")
EMBEDDED = ModelRef("embedded", "any")


@pytest.fixture
async def context(tmp_path, provider):
    """Its Heartbeat model counts as remote, and takes one call at a time."""
    async with running_tree(new_home(tmp_path), Memory("none"), privacy=Privacy(loopback_is_local=False)) as context:
        await context.providers.change(
            lambda directory: (
                directory.with_settings("vllm", ProviderPatch(True, FAKE_KEY, provider.url, 1))
                .with_listing("vllm", {MODEL.model_id: ModelFacts()})
                .with_tier("heartbeat", Tier(MODEL))
            )
        )
        yield context


def facts(*rows):
    return json.dumps([dict(zip(("title", "text", "replaces"), row, strict=False)) for row in rows])


async def start(context, question="I live in Berlin.", project=None):
    return await start_child(context.jobs, capture_spec(context, ADA, project, "chat", question, "Noted.", MODEL))


async def finish(context, job):
    """All notes, the oldest change first."""
    await job.exited.wait()
    assert job.exit.reason == "normal"
    everything = {"scope": None, "is_pinned": None, "search": "", "before": None, "limit": 50}
    return (await context.store.read(lambda db: notes.page(db, ADA, **everything)))[::-1]


async def capture(context, *arguments):
    return await finish(context, await start(context, *arguments))


async def test_a_fact_is_stored_once_and_then_kept_up_to_date(context, provider):
    provider.say("Sure!\n```json\n" + facts(("Home", "Lives in Berlin.")) + "\n```")
    (note,) = await finish(context, job := await start(context))
    assert (note.title, note.text, note.author) == ("Home", "Lives in Berlin.", "capture")
    assert "/memory/" in job.path and ADA in context.embeddings.holders
    call = provider.calls[0]
    assert (call["max_tokens"], len(call["messages"]), "tools" in call) == (400, 2, False)

    provider.say(facts(("City", "lives in Berlin"), ("Residence", "The user is living in Berlin.", 7)))
    assert (await capture(context))[0] == note

    provider.say(facts(("Hometown", "Moved to Paris.", 1)))
    moved = (await capture(context, "I left my home in Berlin for Paris."))[-1]
    assert '<note number="1">Home: Lives in Berlin.</note>' in provider.calls[2]["messages"][1]["content"]
    assert (moved.id, moved.text) == (note.id, "Moved to Paris.")


async def test_what_the_user_wrote_or_edits_meanwhile_is_never_overwritten(context, provider):
    provider.say(facts(("Home", "Lives in Berlin.")))
    (captured,) = await capture(context)
    own = await write(context, "I drink tea.", title="Drinks")
    provider.say(gate := Gate(), facts(("Home", "Lives in Paris.", 1), ("Drinks", "Drinks coffee.", 2)))
    job = await start(context, "I live in Paris now, not Berlin, and drink coffee.")
    await trio.to_thread.run_sync(gate.wait_until_reached)
    changed = edited(captured, NotePatch(text="Lives in Berlin-Mitte."))
    await context.store.write(lambda db: notes.update(db, captured, changed))
    gate.open()
    *kept, paris, coffee = await finish(context, job)
    assert (kept, paris.text, coffee.text) == ([own, changed], "Lives in Paris.", "Drinks coffee.")


async def test_a_projects_facts_stay_in_it(context, provider):
    provider.say(facts(("Database", "Uses Postgres.")))
    provider.say(facts(("Database", "Uses MySQL.", 1)))
    provider.say(facts(("Editor", "Uses Vim.")))
    for project in (None, "shop", "deleted"):
        stored = await capture(context, "About my database", project)
    assert [(note.project_id, note.text) for note in stored] == [(None, "Uses Postgres."), ("shop", "Uses MySQL.")]


async def test_a_remote_model_gets_placeholders_and_none_is_stored(context, provider):
    provider.say(facts(("Mail", "Writes from [EMAIL_9]."), ("Job", "Works as a vet.")))
    stored = await capture(context, "I am a vet, at ada@example.org.")
    assert "[EMAIL_1]" in str(provider.calls) and "ada@example.org" not in str(provider.calls)
    assert [note.text for note in stored] == ["Works as a vet."]


async def test_a_failing_or_rambling_model_leaves_nothing(context, provider):
    provider.script(json_response({"error": "no"}, 400))
    provider.say('The user lives in Berlin. {"text": ')
    assert await capture(context) == await capture(context) == [] and len(provider.calls) == 2


async def test_it_gives_way_to_another_call_and_then_tries_again(context, provider):
    provider.say(gate := Gate())
    provider.say("An answer")
    provider.say(facts(("Home", "Lives in Berlin.")))
    job = await start(context)
    await trio.to_thread.run_sync(gate.wait_until_reached)
    assert await ask(context, Errand(Origin("chat", ADA), "", "Hi", 10, 30), "heartbeat", [MODEL]) == "An answer"
    assert len(await finish(context, job)) == 1


async def test_there_is_no_job_for_a_local_conversation_a_thank_you_a_switched_off_user_or_no_model(context):
    def wanted(question="I live in Berlin.", answered_by=MODEL):
        return capture_spec(context, ADA, None, "chat", question, "Noted.", answered_by) is not None

    assert wanted() and not wanted(answered_by=EMBEDDED) and not wanted("OK, thanks!")
    await context.capture_off.change(lambda _: frozenset([ADA]))
    assert not wanted()
    await context.capture_off.change(lambda _: frozenset())
    await context.providers.change(lambda directory: directory.with_tier("heartbeat", Tier()))
    assert not wanted()
