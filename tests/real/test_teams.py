"""The real CLIs as the lead of a team, and as its member."""

import json

import pytest

from tests.fakes.agent import statuses
from tests.fakes.crew import Crew
from tests.fakes.provider import FakeProvider
from tests.fakes.teams import phase, proposing, with_background_model
from tests.real.acp_kit import CONFIG, DIALECTS
from tests.real.cli_kit import cli_daemon, loopback_only, programs
from tests.real.test_delegation import connect
from tests.web.test_teams import accepted

pytestmark = pytest.mark.real


@pytest.mark.parametrize("provider_id", DIALECTS)
def test_a_cli_proposes_a_team_works_in_it_and_writes_the_synthesis(tmp_path, provider_id):
    paths, dialect = programs(provider_id), DIALECTS[provider_id]
    with (
        loopback_only() as variables,
        FakeProvider() as served,
        FakeProvider() as model,
        cli_daemon(tmp_path, paths, CONFIG, **variables) as daemon,
    ):
        (api := daemon.api).use(served)
        connect(api, provider_id, model)
        with_background_model(api)
        Crew(served, goal=[proposing(phase("Count", ("Counter", "Count the walnuts.")))])
        model.script(dialect.calls(dialect.eyas("propose_team", goal="Take stock")))
        turn = api.turn(conversation := api.new_conversation(title="Lead"))
        assert (turn.meta["outcome"], turn.meta["card"]["fallback"]) == ("waiting_approval", None)

        model.script(
            dialect.calls(dialect.eyas("team_memory", category="fact", text="One is hollow.")),
            dialect.says("Seven walnuts."),
            dialect.says("All done."),
        )
        run = accepted(api, conversation, turn)
        assert (run.text, statuses(run)) == ("All done.", ["succeeded"] * 2)
        assert all(text in json.dumps(model.calls[-1]) for text in ("Seven walnuts.", "One is hollow."))
