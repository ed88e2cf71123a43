"""The built-in agents, home threads and voices."""

from concurrent.futures import ThreadPoolExecutor

from tests.fakes.agent import calling
from tests.fakes.crew import Crew, specialist


def test_built_in_agents_are_ordinary_ones_and_each_user_has_one_home_thread(daemon):
    api = daemon.api
    api.ok("DELETE", "/agents/writer")
    api.ok("PATCH", "/agents/engineer", {"name": "Ada"})
    daemon.stop()
    api = daemon.start().api
    kinds = {agent["name"]: agent["kind"] for agent in api.ok("GET", "/agents")["agents"]}
    assert kinds == {"Ada": "colleague", "Researcher": "specialist", "Reviewer": "specialist", "Tester": "specialist"}

    def home(client):
        return client.ok("POST", "/agents/engineer/home-thread")["conversationId"]

    with ThreadPoolExecutor() as tabs:
        (mine,) = set(tabs.map(home, [api] * 4))
    assert [(one["id"], one["agentId"]) for one in api.ok("GET", "/conversations")["conversations"]] == [
        (mine, "engineer")
    ]
    assert home(daemon.add_user("bob", "user")) != mine
    assert api.ok("GET", "/home-threads")["threads"] == [{"agentId": "engineer", "conversationId": mine}]
    api.ok("DELETE", f"/conversations/{mine}")
    assert home(api) != mine
    for refused in (api.post("/agents/tester/home-thread"), api.post("/conversations", json={"agentId": "tester"})):
        assert refused.json()["code"] == "agent_is_specialist"


def test_the_external_voice_gets_no_memory_nor_do_its_children(api, provider):
    api.ok("POST", "/memory/notes", {"text": "The margin is forty percent.", "pinned": True})
    voices = {"internalVoice": "Be blunt.", "externalVoice": "Be polite."}
    agent = api.ok("POST", "/agents", {"name": "Sales", **voices})["id"]
    crew = Crew(provider, inside=[], outside=[calling(specialist("help"))], help=[])
    api.turn(api.new_conversation(agentId=agent), "inside")
    api.ok("PATCH", f"/agents/{agent}", {"defaultVoice": "external"})
    api.turn(api.new_conversation(agentId=agent), "outside")
    api.turn(api.new_conversation(agentId=agent, voice="internal"), "forced")

    def got(name):
        words = [word for word in ("blunt", "polite", "forty") if word in str(crew.requests[name])]
        return words + ["search"] * ("memory_search" in crew.tools(name))

    assert got("inside") == got("forced") == ["blunt", "forty", "search"]
    assert (got("outside"), got("help")) == (["polite"], [])
