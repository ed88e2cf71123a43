"""What the daemon stores of an outside source, it can read again."""

import json

import msgspec

from eyas.teams.proposal import single
from eyas.teams.roster import MAX_TASK, TeamPhase
from tests.fakes.provider import json_response


def test_a_long_folder_name_and_a_wild_model_list_survive_a_restart(daemon, api, provider, project):
    (folder := project / ("n" * 255)).mkdir()
    conversation = api.new_conversation(workingDirectories=[str(folder)])
    api.ok("POST", "/projects", {"name": "Long", "workingDirectories": [str(folder)]})
    rows = [
        {"id": "per-million", "pricing": {"prompt": "3", "completion": "15"}, "context_length": 10**20},
        {"id": "unlimited", "context_length": -1, "max_completion_tokens": -1},
    ]
    provider.listing = lambda _: json_response({"data": rows})
    api.use(provider, "openrouter")

    daemon.stop()
    wild = {"price": {"input": 3e6, "output": None}, "contextWindow": 10**20, "supportsTools": True}
    with daemon.database() as db:
        stored = json.dumps([{"id": "old", "reported": wild, "switched": False}])
        db.execute("INSERT OR REPLACE INTO providers VALUES ('groq', '{}', ?)", (stored,))
    daemon.start()
    folders = daemon.api.conversation(conversation)["workingDirectories"]
    daemon.api.ok("PATCH", f"/conversations/{conversation}", {"workingDirectories": folders})
    models = daemon.api.ok("GET", "/model/providers/openrouter")["models"]
    assert [(one["price"], one["contextWindow"], one["maxOutputTokens"]) for one in models] == [(None, None, None)] * 2
    (old,) = daemon.api.ok("GET", "/model/providers/groq")["models"]
    assert (old["price"], old["contextWindow"], old["supportsTools"], old["enabled"]) == (None, None, True, False)


def test_a_team_of_one_with_a_long_goal():
    phases = single("x" * (MAX_TASK + 1), None)
    assert msgspec.json.decode(msgspec.json.encode(phases), type=tuple[TeamPhase, ...]) == phases
