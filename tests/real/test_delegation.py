"""The real CLIs as parents and as children."""

import json

import pytest
from playwright.sync_api import expect

from tests.e2e.browser import answer_texts, button, chromium, send
from tests.e2e.test_delegation import run, workflow
from tests.fakes import streams
from tests.fakes.agent import calling, results_in, rows
from tests.fakes.crew import Crew, children, specialist, states
from tests.fakes.provider import FakeProvider, Gate, chat_answer
from tests.harness import OWNER, eventually
from tests.real.acp_kit import CONFIG, DIALECTS, model_for
from tests.real.cli_kit import cli_daemon, loopback_only, programs, use
from tests.web.clis.kit import processes

pytestmark = pytest.mark.real

ONE_CALL_AT_A_TIME = ("kimi-cli",)
# Or the fake would count as local, and its text would go to no CLI.
REMOTE = CONFIG + "privacy.loopbackIsLocal: false"


def connect(api, provider_id, fake):
    model_for(fake, provider_id)
    if DIALECTS[provider_id].protocol == "anthropic":
        streams.speak(fake, "anthropic")
    use(api, provider_id, fake.origin if DIALECTS[provider_id].protocol == "anthropic" else fake.url)


@pytest.mark.parametrize("provider_id", DIALECTS)
def test_a_cli_fans_out_in_parallel_and_delegates_to_itself_with_one_slot(tmp_path, provider_id):
    paths, dialect = programs(provider_id), DIALECTS[provider_id]
    with (
        loopback_only() as variables,
        FakeProvider() as served,
        FakeProvider() as model,
        cli_daemon(tmp_path, paths, CONFIG, **variables) as daemon,
    ):
        (api := daemon.api).use(served)
        api.ok("PATCH", "/agents/reviewer", {"providerId": "vllm", "modelId": "fake-small"})
        connect(api, provider_id, model)
        api.ok("PATCH", f"/model/providers/{provider_id}", {"maxConcurrent": 1})
        gates = {"one": Gate(), "two": Gate()}
        Crew(served, **{name: [chat_answer(gate, f"Checked {name}.")] for name, gate in gates.items()})
        separate = [dialect.eyas("run_specialist", task=name, specialist="Reviewer") for name in gates]
        joint = [dialect.eyas("run_specialist", task="one", more=["two"], specialist="Reviewer")]
        model.script(
            dialect.calls(*(joint if provider_id in ONE_CALL_AT_A_TIME else separate)),
            dialect.calls(dialect.eyas("run_specialist", task="Count the walnuts.")),
            dialect.says("Seven walnuts."),
            dialect.says("All done."),
        )

        turn = api.start_turn(conversation := api.new_conversation(title="Lead"))
        for gate in gates.values():
            gate.wait_until_reached()
        for gate in gates.values():
            gate.open()

        assert (turn.finish().meta["outcome"], turn.text) == ("completed", "All done.")
        assert all(text in json.dumps(model.calls[-1]) for text in ("Checked one.", "Checked two.", "Seven walnuts."))
        assert states(api, conversation) == ["completed"] * 4


def test_an_api_model_has_opencode_do_a_task(tmp_path):
    paths, dialect = programs("opencode"), DIALECTS["opencode"]
    (folder := tmp_path / "project").mkdir()
    (folder / "a.txt").write_text("walnut")
    with (
        loopback_only() as variables,
        FakeProvider() as served,
        FakeProvider() as model,
        cli_daemon(tmp_path / "eyas", paths, REMOTE, **variables) as daemon,
    ):
        connect(api := daemon.api, "opencode", model)
        api.use(served)
        served.script(dialect.calls(("opencode_run", {"task": "Read a.txt."})))
        model.script(dialect.calls(dialect.read("a.txt")), dialect.says("It is a nut."))

        turn = api.turn(api.new_conversation(title="Lead", workingDirectories=[str(folder)]))

        assert [row["output"] for row in rows(turn)] == ["It is a nut."] and "walnut" in json.dumps(model.calls[-1])


def test_a_deep_conversation_fans_out_loses_one_specialist_and_is_stopped_whole(tmp_path):
    paths = programs("claude-code")
    with (
        loopback_only() as variables,
        FakeProvider() as served,
        FakeProvider() as model,
        cli_daemon(tmp_path, paths, REMOTE, **variables) as daemon,
        chromium() as browser,
    ):
        connect(api := daemon.api, "claude-code", model)
        api.use(served)
        api.ok("PATCH", "/agents/tester", {"providerId": "claude-code", "modelId": "claude-code-default"})
        page = browser.new_page(base_url=daemon.url, locale="en-US", viewport={"width": 1440, "height": 900})
        assert page.request.post("/api/v1/auth/login", data=OWNER).ok
        page.goto(f"/conversations/{(conversation := api.new_conversation(title='Lead'))}")
        page.get_by_role("button", name="Orchestration:").click()
        page.get_by_role("menuitemradio", name="Deep").click()
        expect(button(page, "Orchestration: Deep")).to_be_visible()

        def fan_out(name):
            gates = {task: Gate() for task in ("reading", "doomed", "testing")}

            def on_the_cli(request):
                task = "doomed" if "doomed" in json.dumps(request.body["messages"]) else "testing"
                answer = DIALECTS["claude-code"].says("Tests pass.")
                answer.steps.insert(1, gates[task])
                return answer

            model.answer = on_the_cli
            calls = specialist("reading", "Researcher"), specialist("doomed", "Tester"), specialist("testing", "Tester")
            crew = Crew(served, reading=[chat_answer(gates["reading"], "Read it.")], **{name: [calling(*calls)]})
            send(page, name)
            expect(workflow(page).get_by_text("Running", exact=True)).to_have_count(4)
            for gate in gates.values():
                gate.wait_until_reached()
            return crew, gates

        crew, gates = fan_out("first")
        scripted = served.answer

        def report(request):
            """The parent's model says what it was told."""
            return chat_answer(*results_in(request.body)) if results_in(request.body) else scripted(request)

        served.answer = report
        doomed = next(one["conversationId"] for one in children(api, conversation) if one["title"] == "doomed")
        api.ok("POST", "/admin/actors/kill", {"path": next(path for path in api.actors() if path.endswith(doomed))})
        gates["doomed"].wait_for_hang_up()
        expect(run(page, "Tester: doomed")).to_contain_text("Interrupted")
        gates["reading"].open()
        gates["testing"].open()
        for words in ("Read it.", "It did not finish (interrupted)", "Tests pass."):
            expect(answer_texts(page).last).to_contain_text(words)
        expect(workflow(page).get_by_text("Completed", exact=True)).to_have_count(3)
        assert "Work in depth" in crew.system("first")

        _, gates = fan_out("second")
        assert processes(daemon)
        button(page, "Cancel the run").click()
        expect(workflow(page).get_by_text("Cancelled", exact=True)).to_have_count(4)
        eventually(lambda: not processes(daemon) and not [path for path in api.actors() if "/turn/" in path])
        for gate in gates.values():
            gate.wait_for_hang_up()
