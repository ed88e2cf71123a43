"""Cards, their fields and order, what projects inherit, and the home page."""

from tests.fakes.agent import calling, write
from tests.web.conftest import id_of


def board(api, **query):
    columns = api.ok("GET", "/board", params=query)["columns"]
    return {one["stage"]["name"]: [card["title"] for card in one["cards"]] for one in columns if one["total"]}


def test_a_conversation_keeps_its_fields_and_refuses_wrong_ones(daemon):
    api = daemon.api
    me = id_of(api)
    fields = {"priority": "urgent", "voice": "external", "orchestration": "deep", "stageId": "review"}
    fields |= {"dueDate": "2030-02-28", "assignees": [me]}
    made = api.ok("POST", "/conversations", fields | {"tags": [" big\nbug ", "Big Bug", "", "Übel"]})
    assert made.items() >= (fields | {"tags": ["big bug", "Übel"]}).items()
    one = f"/conversations/{made['id']}"
    for name, wrong in {"priority": "asap", "dueDate": "2030-02-30", "stageId": "x", "assignees": ["x"]}.items():
        refused = api.patch(one, json={"title": "Changed", name: wrong})
        assert (refused.status_code, refused.json()["field"]) == (400, name)
    assert api.ok("GET", one) == made
    cleared = api.ok("PATCH", one, {"dueDate": None, "stageId": None, "tags": []})
    assert [cleared[name] for name in ("dueDate", "stageId", "tags", "priority")] == [None, "inbox", [], "urgent"]


def test_cards_keep_the_order_that_they_are_given_and_can_be_filtered(api, daemon):
    project = api.ok("POST", "/projects", {"name": "Shop"})["id"]
    extra = {"a": {"priority": "high", "tags": ["Übel"]}, "b": {"dueDate": "2020-01-01"}, "c": {}, "d": {}}
    a, b, c, d = (
        api.ok("POST", f"/projects/{project}/conversations", {"title": title, **more})["id"]
        for title, more in extra.items()
    )
    api.new_conversation(title="loose")
    assert (board(api, projectId=project), board(api)) == ({"Inbox": ["d", "c", "b", "a"]}, {"Inbox": ["loose"]})

    def move(card, stage, after=None):
        return api.post(f"/conversations/{card}/move", json={"stageId": stage, "afterId": after})

    for step in ((d, "inbox", a), (c, "doing"), (b, "doing", c), (a, "doing", c)):
        assert move(*step).is_success
    api.turn(b)
    api.ok("PATCH", f"/conversations/{a}", {"stageId": "doing"})
    assert move(d, "todo", c).json()["code"] == "board_changed"
    daemon.stop()
    api = daemon.start().api
    assert board(api, projectId=project) == {"Inbox": ["d"], "In progress": ["c", "a", "b"]}

    for wanted, title in (({"priority": "high"}, "a"), ({"tag": "üBEL"}, "a"), ({"dueBy": "2020-01-01"}, "b")):
        assert board(api, projectId=project, **wanted) == {"In progress": [title]}
    assert board(api, projectId=project, q="C") == {"In progress": ["c"]}
    page = api.ok("GET", "/board", params={"projectId": project, "stageId": "doing", "limit": 2})
    assert [(one["total"], len(one["cards"])) for one in page["columns"]] == [(3, 2)] and page["tags"] == ["Übel"]

    api.ok("PATCH", f"/conversations/{c}", {"status": "archived"})
    api.ok("PATCH", f"/projects/{project}", {"stages": [{"name": "Open"}, {"name": "Shut", "done": True}]})
    assert sorted(board(api, projectId=project)["Open"]) == ["a", "b", "d"]


def test_a_project_has_what_its_type_has_unless_it_sets_its_own(api, daemon, provider, project):
    reader = api.ok("POST", "/agents", {"name": "Reader", "tools": ["read_file"]})["id"]
    stages = [{"id": "new", "name": "New"}, {"id": "fix", "name": "Fix", "agentId": reader}]
    wanted = {"name": "Code", "workingDirectories": [str(project)], "agentId": reader, "stages": stages}
    kind = api.ok("POST", "/project-types", wanted)["id"]
    made = api.ok("POST", "/projects", {"name": "Shop", "typeId": kind, "prompt": "Prices are in cents."})
    assert [stage["agentId"] for stage in made["stages"]] == [None, reader] and not made["own"]["stages"]
    card = api.ok("POST", f"/projects/{made['id']}/conversations", {"stageId": "fix"})
    assert (card["agentId"], card["workingDirectories"][0]["path"]) == (reader, str(project))

    api.ok("PATCH", f"/conversations/{card['id']}", {"agentId": None})
    api.turn(card["id"])
    call = next(call for call in provider.calls if "tools" in call)
    assert "Prices are in cents." in call["messages"][0]["content"]
    assert [tool["function"]["name"] for tool in call["tools"]] == ["read_file", "memory_search", "memory_expand"]

    one = f"/projects/{made['id']}"
    for wrong in ({"stages": [{"name": "A"}, {"name": "a"}]}, {"stages": [{"name": " "}]}, {"members": ["nobody"]}):
        assert api.patch(one, json=wrong).json()["field"] == next(iter(wrong))
    assert api.patch(f"/project-types/{kind}", json={"stages": []}).json()["field"] == "stages"
    for kept in (kind, "general"):
        assert api.delete(f"/project-types/{kept}").json()["code"] == "project_type_in_use"
    assert api.ok("PATCH", one, {"typeId": "general"})["workingDirectories"] == []
    api.ok("DELETE", f"/project-types/{kind}")
    assert api.patch(one, json={"typeId": kind}).json()["code"] == "project_type_not_found"
    assert api.ok("PATCH", f"/conversations/{card['id']}", {"projectId": None})["stageId"] is None


def test_the_home_page_lists_what_waits_for_this_user(api, daemon, provider):
    ada = daemon.add_user("ada", "user")
    ada_id = id_of(ada)
    project = api.ok("POST", "/projects", {"name": "Shop", "members": [ada_id]})["id"]
    api.new_conversation(title="late", dueDate="2030-01-01")
    later = api.new_conversation(title="later", dueDate="2030-01-03")
    for day in ("2029-12-31", "2030-01-03"):
        api.ok("POST", f"/conversations/{later}/activities", {"type": "call", "summary": "Ring", "dueDate": day})
    api.new_conversation(title="finished", dueDate="2030-01-01", stageId="done")
    api.new_conversation(title="hers", dueDate="2030-01-02", projectId=project, assignees=[ada_id])
    provider.script(calling(write("a")))
    api.turn(api.new_conversation(title="asks", projectId=project))

    def home(client):
        found = client.ok("GET", "/home", params={"today": "2030-01-02"})
        return [(one["kind"], one["title"]) for one in found["waiting"]], [one["title"] for one in found["recent"]][:3]

    assert home(api) == (
        [("waiting_approval", "asks"), ("activity", "later"), ("due", "late")],
        ["asks", "hers", "finished"],
    )
    assert home(ada) == ([("due", "hers")], ["asks", "hers"])
