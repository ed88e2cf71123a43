"""Something real of every kind, put into an install. What is unusual is ten times as large in the large one."""

import random
import re

from msgspec.structs import replace

from eyas.conversations.blocks import Text, ToolCall, ToolResult
from eyas.record import new_id
from eyas.store import races
from tests.bench.page import CODE, PROSE
from tests.bench.search import HAN
from tests.fakes.agent import calling
from tests.fakes.crew import specialist
from tests.fakes.provider import chat_answer
from tests.harness import eventually
from tests.histories import long_conversation
from tests.screenshots.content import MODELS, Shop

SCRIPTS = (HAN, "абвгдежзиклмнопрстуя  ", "ابتثجحخدذرزسشصضطعغ  ", "कखगघचजटडतदनपबमयरलवसह  ", "😀🚀👍🏽 ")


def prose(characters):
    return "\n\n".join(random.choices(PROSE, k=characters // 200 + 1))[:characters]


def foreign(characters):
    return "".join("".join(random.choices(SCRIPTS[n % 5], k=95)) + f" {n}. " for n in range(characters // 100))


def code(characters):
    return "\n".join(random.choices(CODE, k=characters // 20))[:characters]


def image(size):
    return b"\x89PNG\r\n\x1a\n" + random.randbytes(size)


def reading(files):
    blocks = []
    for _ in range(files):
        call = ToolCall(new_id(), "read_file", {"path": "a.py"})
        blocks += call, ToolResult(call.id, call.name, "succeeded", code(50_000), 3)
    return *blocks, Text("Read.")


def attach(api, conversation, name, content):
    return api.ok("POST", f"/conversations/{conversation}/attachments", files={"file": (name, content)})["id"]


class Samples:
    """`times` is 1 or 10. `unusual` has conversations' ids by what they are."""

    def __init__(self, stopwatch, provider, times):
        self.daemon, self.provider, self.times = stopwatch.daemon, provider, times
        random.seed(1)
        self.shop = stopwatch.time(
            "a week of turns: race, team, plan, tools…", lambda: Shop(self.daemon, provider), rounds=1
        )
        api = self.daemon.api
        api.ok("POST", f"/conversations/{self.shop.conversations['specialists']}/stop")
        api.ok("PATCH", f"/model/providers/vllm/models/{MODELS[0]}", {"contextWindow": 1_000_000})
        self.largest_project = self.daemon.query("SELECT id FROM projects WHERE name = 'Project 0'")[0][0]
        self.unusual = {
            "a long history": self.long(),
            "big tool results": self._of(reading(10) if n % 2 else "Read on." for n in range(2 * times)),
            "non-Latin text": self._of(foreign(2000) for _ in range(40 * times)),
            "images": self._with_images(),
            "a tree of specialists": stopwatch.time("a turn that grows a tree", self._tree, rounds=1, grows=True),
        }
        self._copy_race()
        self._library()
        stopwatch.time("index all that", self.wait_for_index, rounds=1, grows=True)

    def wait_for_index(self):
        eventually(lambda: not self.daemon.api.ok("GET", "/search?q=nowhere")["indexing"], timeout=300)

    def long(self):
        return self._of(prose(1200 if n % 2 else 200) for n in range(500 * self.times))

    def _of(self, texts):
        return long_conversation(self.daemon, texts, title="Unusual")[0]

    def _with_images(self):
        api = self.daemon.api
        conversation = api.new_conversation(title="Images")
        files = [attach(api, conversation, f"{n}.png", image(1_500_000)) for n in range(self.times)]
        api.turn(conversation, "Compare these.", attachmentIds=files)
        return conversation

    def _tree(self):
        """Three levels deep, nine specialists for each of `times`."""
        api = self.daemon.api
        below = {"top": ("first", self.times), "first": ("second", 2), "second": ("third", 3)}

        def answer(request):
            last = request.body["messages"][-1]
            task = re.findall(r"\w+", str(last["content"]))[-1]
            name, count = below.get(task, ("", 0)) if last["role"] == "user" else ("", 0)
            return calling(*[specialist(name)] * count) if count else chat_answer("Done.")

        self.provider.answer = answer
        api.turn(conversation := api.new_conversation(title="Tree"), "top")
        assert len(api.ok("GET", f"/conversations/{conversation}/children")["children"]) == 9 * self.times
        return conversation

    def _library(self):
        api = self.daemon.api
        for number in range(20 * self.times):
            head = f"name: Skill {number}\ndescription: Does job {number}\ntrigger_patterns: ['job {number}']"
            (folder := self.daemon.home / "skills" / f"skill-{number}").mkdir()
            (folder / "SKILL.md").write_text(f"---\n{head}\n---\n{prose(5000)}")
        for number in range(5 * self.times):
            name = {"name": f"Number {number}"}
            agent = api.ok("POST", "/agents", name | {"systemPrompt": prose(2000)})["id"]
            api.ok("POST", "/routines", name | {"agentId": agent, "prompt": "Report.", "schedule": "0 0 29 2 *"})
            api.ok("POST", "/designs", name | {"markup": f"<p>{number}"})

    def _copy_race(self):
        with self.daemon.database() as db:
            race = races.get(db, races.starts(db, self.shop.conversations["race"])[0][0])
            db.execute("BEGIN IMMEDIATE")
            for number in range(50 * self.times):
                races.put(db, replace(race, id=f"0{number}", conversation_id=f"c{number:05}"))
            db.execute("COMMIT")
