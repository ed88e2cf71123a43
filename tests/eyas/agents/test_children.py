"""What a brief may ask for beyond what the tools do, and how turns become a tree."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from eyas.agents.agents import NO_TOOLS, Agent
from eyas.agents.children import Brief, Parent, child_of
from eyas.agents.run_tree import TurnFacts, run_tree
from eyas.conversations.outcome import Cost, TurnMeta, Usage
from eyas.conversations.records import Conversation
from eyas.providers.directory import Directory
from eyas.providers.entry import Entry
from eyas.providers.models import Model, ModelRef
from eyas.providers.registry import BUILT_IN
from eyas.providers.settings import ProviderSettings
from eyas.routing.binding import Binding, resolve
from eyas.tools.tool import ToolDenied

LOCAL, REMOTE = ModelRef("vllm", "m"), ModelRef("openai", "m")
DIRECTORY = Directory(
    {one.id: Entry(one, ProviderSettings(enabled=True), "key", {"m": Model("m")}) for one in BUILT_IN},
    agents={"lead": Agent("lead", tools=("read_file", "mcp_docs_*", "mcp_wiki_read"))},
)
TOP = Conversation(id="top", user_id="u", agent_id="lead", last_seq=7, created_at="", updated_at="")


def child(turn_id="turn", directory=DIRECTORY, **asked):
    parent = Parent(TOP, turn_id, None, LOCAL, (Path("/code"),))
    return child_of(parent, Brief(task="Work", **asked), directory, LOCAL.__eq__, Path("/own")).conversation


def test_a_racer_has_its_exact_model_its_own_folder_and_the_parents_agent():
    racer = child(
        role="racer", agent_id="lead", model=REMOTE, may_leave_local=True, folders=(Path("/own/copy"),), history_id="h"
    )
    assert (racer.model, racer.picked, racer.folders[0].path, racer.last_seq) == (REMOTE, True, "/own/copy", 7)
    assert DIRECTORY.speaker_of(racer).tools == DIRECTORY.agents["lead"].tools


@pytest.mark.parametrize(
    "asked, code",
    [
        ({"model": REMOTE}, "would_leave_local"),
        ({"folders": (Path("/codex"),)}, "outside_folders"),
        ({"folders": (Path("/code/../etc"),)}, "outside_folders"),
    ],
)
def test_a_child_gains_no_model_and_no_folder(asked, code):
    with pytest.raises(ToolDenied) as denied:
        child(**asked)
    assert denied.value.code == code


@pytest.mark.parametrize(
    "wanted, got",
    [
        (("run_command", "mcp_docs_find", "mcp_mail_send"), ("mcp_docs_find",)),
        (("mcp_wiki_*",), ("mcp_wiki_read",)),
        (("run_command",), NO_TOOLS),
        ((), DIRECTORY.agents["lead"].tools),
    ],
)
def test_a_named_agent_has_no_tool_that_its_caller_lacks_unless_a_person_put_it_in_a_team(wanted, got):
    directory = DIRECTORY.with_agent(Agent("other", tools=wanted))
    assert directory.speaker_of(child(directory=directory, agent_id="other")).tools == got
    assert directory.speaker_of(child(directory=directory, agent_id="other", role="member")).tools == wanted


def test_the_tree_sums_a_childs_turns_shows_the_latest_plan_and_invents_no_cost():
    now, earlier = child(), child("earlier")
    plans = tuple(
        {"code": "cli_plan", "entries": [{"text": "Read", "status": one}]} for one in ("pending", "completed")
    )
    paid = TurnMeta(outcome="completed", steps=1, usage=Usage(3, 4), cost=Cost(0.5, "reported"))
    runs = {
        "top": [TurnFacts("turn", "running", TurnMeta(steps=1, notices=plans))],
        now.id: [TurnFacts("a", "done", replace(paid, outcome="waiting_approval")), TurnFacts("b", "done", paid)],
        earlier.id: [TurnFacts("c", "done", paid)],
    }
    tree = run_tree(TOP, [earlier, now], runs)
    assert [(one.status, one.steps, one.tokens) for one in tree.nodes] == [("running", 1, None), ("completed", 2, 14)]
    assert [step.status for step in tree.nodes[0].plan] == ["completed"]
    assert (tree.nodes[0].cost, tree.cost.usd, tree.cost_is_partial) == (None, 1.0, True)


def test_a_child_says_whose_model_it_runs_on():
    parent = Parent(TOP, "turn", None, REMOTE, ())
    below = child_of(parent, Brief(task="Work"), DIRECTORY, LOCAL.__eq__, Path("/own")).conversation
    assert resolve(below, None, DIRECTORY) == Binding(REMOTE, "parent")
