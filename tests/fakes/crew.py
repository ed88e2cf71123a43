"""Scripts a model that plays several agents at once, and reads what they did."""

import json
import re
from collections import defaultdict

from tests.fakes.provider import chat_answer


def specialist(task, name=None):
    return "run_specialist", {"task": task, "specialist": name}


class Crew:
    """Each script answers the conversation whose last question ends in its name, and then says "Done."."""

    def __init__(self, provider, **scripts):
        self.scripts = defaultdict(list, scripts)
        self.requests = defaultdict(list)
        provider.answer = self._answer

    def _answer(self, request):
        asked = [json.dumps(one["content"]) for one in request.body["messages"] if one["role"] == "user"]
        words = [re.findall(r"\w+", text.replace("\\n", " "))[-1] for text in asked]
        name = next((word for word in reversed(words) if word in self.scripts), words[-1])
        self.requests[name].append(request.body)
        return self.scripts[name].pop(0) if self.scripts[name] else chat_answer("Done.")

    def tools(self, name):
        return {tool["function"]["name"] for tool in self.requests[name][0].get("tools", ())}

    def system(self, name):
        return self.requests[name][0]["messages"][0]["content"]


def tree(api, conversation, **query):
    return api.ok("GET", f"/conversations/{conversation}/run-tree", params=query)


def states(api, conversation):
    return [node["status"] for node in tree(api, conversation)["nodes"]]


def children(api, conversation):
    return api.ok("GET", f"/conversations/{conversation}/children")["children"]
