"""The real CLIs pass work on, and do it in the background."""

import pytest

from tests.fakes.agent import rows
from tests.fakes.provider import FakeProvider
from tests.real.acp_kit import CONFIG, DIALECTS
from tests.real.cli_kit import cli_daemon, loopback_only, programs
from tests.real.test_delegation import connect
from tests.web.test_background import calls_in, reaches, target

pytestmark = pytest.mark.real


@pytest.mark.parametrize("provider_id", DIALECTS)
def test_a_cli_moves_its_card_and_the_stage_runs_on_it(tmp_path, provider_id):
    paths, dialect = programs(provider_id), DIALECTS[provider_id]
    with (
        loopback_only() as variables,
        FakeProvider() as model,
        cli_daemon(tmp_path, paths, CONFIG, **variables) as daemon,
    ):
        connect(api := daemon.api, provider_id, model)
        stages = [{"name": "New"}, {"name": "Build", "agentId": "engineer"}]
        card = api.new_conversation(
            projectId=api.ok("POST", "/projects", {"name": "P", "stages": stages})["id"], title="Card"
        )
        model.script(
            dialect.calls(dialect.eyas("board_move", stage="Build")),
            dialect.says("Moved."),
            dialect.calls(dialect.eyas("assign_task", agent="Writer", task="Describe it.")),
            dialect.says("Done."),
            dialect.says("Done."),
        )
        assert rows(api.turn(card))[0]["status"] == "succeeded"
        reaches(api, card, "completed")
        reaches(api, target(calls_in(api, card)[1]), "completed")
