"""Scripts the models of a roster, as racers and as reviewers."""

import json
import subprocess
from collections import defaultdict

from tests.fakes.provider import chat_answer

MODELS = ("ash", "birch", "cedar")


def ref(model):
    return {"providerId": "vllm", "modelId": model}


def vote(letter, **more):
    return chat_answer(json.dumps({"vote": letter, "quality": 4, "completeness": 5, "risk": 2, **more}))


class Field:
    """A racer that has run out of script says who it is. A reviewer with none gives no vote."""

    def __init__(self, api, provider, **roster):
        self.api, self.work, self.votes = api, defaultdict(list), {}
        self.asked, self.reviewed = defaultdict(list), {}
        provider.models, provider.answer = list(MODELS), self._answer
        api.use(provider)
        self.set_roster(**roster)

    def set_roster(self, **roster):
        self.api.ok("PUT", "/god-mode/roster", {"models": [ref(model) for model in MODELS], **roster})

    def conversation(self, *folders, **fields):
        folders = [str(folder) for folder in folders]
        return self.api.new_conversation(godMode=True, raceConfirmed=True, workingDirectories=folders, **fields)

    def _answer(self, request):
        model = request.body["model"]
        if "Judge the others" in request.body["messages"][0]["content"]:
            self.reviewed[model] = request.body
            return self.votes.get(model) or chat_answer("They are all fine.")
        self.asked[model].append(request.body)
        return self.work[model].pop(0) if self.work[model] else chat_answer(f"By {model}.")


def last_race(api, conversation):
    races = api.ok("GET", f"/conversations/{conversation}/races")["races"]
    return api.ok("GET", f"/conversations/{conversation}/races/{races[0]['id']}")["race"] if races else None


def git(folder, *arguments):
    environment = {"PATH": "/usr/bin:/bin", "GIT_CONFIG_NOSYSTEM": "1", "GIT_OPTIONAL_LOCKS": "0"}
    command = ["git", "-c", "user.name=Ada", "-c", "user.email=ada@example.org", *arguments]
    return subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True, text=True).stdout


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)


def contents(folder):
    found = {str(path.relative_to(folder)): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_text("latin-1") for name, path in found.items() if not name.startswith(".git/")}
