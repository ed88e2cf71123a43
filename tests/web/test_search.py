from urllib.parse import quote

from tests.fakes.provider import Gate
from tests.harness import eventually
from tests.histories import long_conversation
from tests.web.conftest import id_of


def results(api, query, limit=20):
    return api.ok("GET", f"/search?q={quote(query, safe='')}&limit={limit}")["results"]


def found(api, query):
    """Their ids. The list finds the same."""
    ids = [one["conversation"]["id"] for one in results(api, query)]
    listed = api.ok("GET", f"/conversations?q={quote(query, safe='')}")["conversations"]
    assert {one["id"] for one in listed} == set(ids)
    return ids


def said(api, text, **fields):
    api.turn(conversation := api.new_conversation(title="Untold", **fields), text)
    return conversation


def test_words_are_found_in_any_script_and_punctuation_is_never_syntax(api):
    queries = {
        "Größe des Cafés in İstanbul": ["grosse", "CAFE", "istanb gro", "Größe,"],
        "東京都に行きます": ["京都", "東", "行きま"],
        "데이터베이스를 옮겼다": ["베이스", "데이ᄐ"],
        "ฉันชอบกินข้าวผัด": ["ข้าว"],
        "Развёртывание सर्वर مُحَمَّد": ["разверт", "सर्व", "محمد"],
        'C++ is "NEAR" user_id: 100% 🦅 OR not': [
            "c++",
            '"near',
            "NEAR(user_id)",
            "100%",
            "🦅",
            "OR",
            "NOT*",
            "^user:",
        ],
    }
    ids = {text: said(api, text) for text in queries}
    for text, some in queries.items():
        assert {query: found(api, query) for query in some} == {query: [ids[text]] for query in some}
    for query in ("都京", "c#", "id_user", "grosse 東京", '"', "*", "-", "\0", "' OR 1=1 --"):
        assert found(api, query) == [], query
    assert api.get("/search?q=" + "a" * 501).json()["code"] == "invalid_request"


def test_titles_come_first_and_results_follow_changes_and_who_may_see_them(api, daemon):
    bea = daemon.add_user("bea", "user")
    bea_id = id_of(bea)
    project = api.ok("POST", "/projects", {"name": "Shop", "members": [bea_id]})["id"]
    titled = api.new_conversation(title="Déploiement")
    private, shared = said(api, "We deploy secretly"), said(api, "We deploy together", projectId=project)
    assert found(api, "deplo") == [titled, shared, private]
    assert found(api, "ploiem") == [titled]
    assert found(bea, "deplo") == [shared]
    assert api.ok("GET", "/search?q=deplo&limit=2")["hasMore"]

    (hit,) = results(api, "secret")[0]["messages"]
    assert [(one["text"], one["isMatch"]) for one in hit["snippet"]][:2] == [("We deploy ", False), ("secret", True)]
    assert bea.get(f"/conversations/{private}/excerpts/{hit['messageId']}").status_code == 404
    assert bea.get(f"/conversations/{shared}/excerpts/{hit['messageId']}").status_code == 404
    api.ok("DELETE", f"/projects/{project}/members/{bea_id}")
    assert found(bea, "deplo") == []

    api.ok("PATCH", f"/conversations/{titled}", {"title": "Rollout", "status": "archived"})
    assert found(api, "deploiement") == []
    assert [one["conversation"]["id"] for one in results(api, "rollo")] == [titled]
    fork = api.ok("POST", f"/conversations/{private}/fork", {})["id"]
    api.ok("DELETE", f"/conversations/{private}")
    assert found(api, "secretly") == [fork]
    api.ok("DELETE", f"/conversations/{fork}")
    assert daemon.query("SELECT * FROM message_terms WHERE terms LIKE '%secretly%'") == []


def test_a_running_answer_is_found_as_saved_also_after_a_crash_and_a_withdrawn_message_is_not(api, daemon, provider):
    gate = Gate()
    provider.say("Aardvark", gate, " buffalo", Gate())
    conversation = api.new_conversation(title="Zoo")
    running = api.start_turn(conversation)
    eventually(lambda: results(api, "aardvark"))
    queued = api.start_turn(conversation, "Chameleon")
    (hit,) = results(api, "chameleon")[0]["messages"]
    api.ok("DELETE", f"/conversations/{conversation}/thread/{hit['messageId']}")
    assert found(api, "chameleon") == []

    gate.open()
    eventually(lambda: "buffalo" in str(daemon.query("SELECT blocks FROM messages")))
    daemon.kill()
    running.close()
    queued.close()
    daemon.start()
    assert found(daemon.api, "aardvark buffalo") == [conversation]


def test_an_imported_history_is_found_and_a_match_is_shown_among_its_neighbours_on_any_branch(api, daemon):
    conversation, ids = long_conversation(daemon, [f"entry number{index}." for index in range(600)])
    eventually(lambda: not api.ok("GET", "/search?q=entry")["indexing"])
    (result,) = results(api, "entry")
    assert (result["count"], [one["messageId"] for one in result["messages"]]) == (600, ids[:-4:-1])

    def excerpt(at):
        one = api.ok("GET", f"/conversations/{conversation}/excerpts/{ids[at]}?earlier=2&later=1")
        return [message["id"] for message in one["messages"]], one["hasEarlier"], one["hasLater"], one["isCurrent"]

    assert excerpt(1) == (ids[:3], False, True, True)
    api.sse("POST", f"/conversations/{conversation}/thread/{ids[300]}/edit", {"content": "Instead"}).finish()
    assert results(api, "number599")[0]["messages"][0]["messageId"] == ids[599]
    assert excerpt(400) == (ids[398:402], True, True, False)
    assert excerpt(599) == (ids[597:], True, False, False)
    assert excerpt(299)[0][-1] != ids[300]
