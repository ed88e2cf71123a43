import json

from tests.fakes.plans import PLAN, skill_text
from tests.web.clis.kit import CLI, play, with_fake_cli
from tests.web.test_plan_first import answer


def test_a_cli_writes_a_plan_and_reads_a_skills_files(tmp_path):
    with with_fake_cli(tmp_path) as daemon:
        api = daemon.api
        api.ok("POST", f"{CLI}/models/refresh")
        conversation = api.new_conversation()
        turn = play(api, conversation, ["say", json.dumps(PLAN)], planFirst=True)
        assert (turn.text, turn.meta["provider"], turn.meta["card"]["goal"]) == ("", "claude-code", PLAN["goal"])
        assert answer(api, conversation, turn, "reject").is_success

        api.ok("POST", "/skills", {"source": skill_text()})
        (daemon.home / "skills" / "deploy" / "hosts.md").write_text("alpha")
        api.ok("PUT", f"/conversations/{conversation}/skills/deploy")
        reading = ["bridged", "skill_read", {"skill": "deploy", "path": "hosts.md"}]
        assert play(api, conversation, reading).text == "alpha"
