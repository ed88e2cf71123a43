from tests.fakes.agent import calling, results_in
from tests.fakes.plans import PLANNED, skill_text
from tests.web.test_plan_first import answer, following


def system(provider):
    return provider.calls[-1]["messages"][0]["content"]


def tools(provider):
    return [tool["function"]["name"] for tool in provider.calls[-1]["tools"]]


def test_a_skill_on_disk_is_proposed_used_read_changed_and_removed(api, provider, daemon):
    (folder := daemon.home / "skills" / "deploy").mkdir(parents=True)
    (folder / "SKILL.md").write_bytes(skill_text().replace("\n", "\r\n").encode("utf-16"))
    (folder / "hosts.md").write_text("The host is alpha.")
    conversation = api.new_conversation()
    turn = api.turn(conversation, "Deploy it", planFirst=True)
    assert (turn.meta["card"]["name"], turn.meta["card"]["pattern"], provider.calls) == ("Deploy", "deploy", [])
    assert api.conversation(conversation)["status"] == "waiting"

    provider.say(PLANNED)
    assert answer(api, conversation, turn, "use").is_success
    plan = following(api, conversation)
    assert "Always tag first." in system(provider)
    provider.script(calling(("skill_read", {"skill": "deploy", "path": "hosts.md"})))
    assert answer(api, conversation, plan, "approve").is_success
    following(api, conversation)
    assert results_in(provider.calls[-1]) == ["The host is alpha."]

    (folder / "SKILL.md").write_text(skill_text(body="Never on Fridays."))
    assert api.turn(conversation, "Deploy again").meta["outcome"] == "completed"
    assert "Never on Fridays." in system(provider) and api.conversation(conversation)["skills"] == ["deploy"]
    api.ok("DELETE", f"/conversations/{conversation}/skills/deploy")
    assert api.turn(conversation, "Deploy once more").meta["outcome"] == "completed"
    assert "Fridays" not in system(provider) and "skill_read" not in tools(provider)


def test_who_is_asked_and_who_may_switch_off(api, provider, daemon):
    api.ok("POST", "/skills", {"source": skill_text()})
    for unasked in ({"attended": False}, {"proposeSkills": False}):
        assert api.turn(api.new_conversation(), "deploy", **unasked).meta["outcome"] == "completed"
    passed = api.new_conversation()
    assert [bool(api.turn(passed, "deploy").meta["card"]) for _ in range(2)] == [True, False]

    user = daemon.add_user("ann", "user")
    theirs = user.new_conversation()
    turn = user.turn(theirs, "deploy")
    assert [answer(user, theirs, turn, choice).status_code for choice in ("disable", "skip")] == [403, 200]
    assert following(user, theirs).text == "Hello there." and "tag first" not in system(provider)
    assert user.ok("GET", "/skills")["folder"] is None
    for method, path in (("POST", ""), ("PUT", "/deploy"), ("PATCH", "/deploy"), ("DELETE", "/deploy")):
        assert user.request(method, f"/skills{path}", json={}).status_code == 403

    user.ok("PUT", f"/conversations/{theirs}/skills/deploy")
    mine = api.new_conversation()
    assert answer(api, mine, api.turn(mine, "deploy"), "disable").is_success
    following(api, mine)
    assert api.turn(api.new_conversation(), "deploy").meta["card"] is None
    user.turn(theirs)
    assert "tag first" not in system(provider)
    api.ok("PATCH", "/skills/deploy", {"enabled": True})
    user.turn(theirs)
    assert "tag first" in system(provider)

    assert api.post("/skills", json={"source": skill_text()}).json()["code"] == "skill_exists"
    assert api.put("/skills/deploy", json={"source": skill_text(pattern="(")}).json()["line"] == 4
    assert api.put("/skills/deploy", json={"source": skill_text(), "previous": "older"}).status_code == 409
    assert api.ok("GET", "/skills/deploy")["source"] == skill_text()
