from eyas.designs.markup import MAX_BYTES
from tests.fakes.agent import one_call
from tests.web.conftest import id_of

LONG = f'<p>{"filler " * 2000}</p><footer id="legal">Small print</footer>'


def test_designs_travel_with_each_turn_and_stay_their_authors(daemon, api, provider):
    api.ok("PUT", "/memory/settings", {"capture": False})

    def upload(name, content):
        return api.post("/designs/upload", files={"file": (name, content)}).json()

    logo = upload("Logo.svg", "<svg><text>Grüße</text></svg>\r\n".encode("utf-16"))
    assert (logo["name"], logo["kind"]) == ("Logo", "svg")
    legacy = upload("old.htm", "<p>Café</p>".encode("cp1252"))
    assert api.ok("GET", f"/designs/{legacy['id']}")["markup"] == "<p>Café</p>"
    assert upload("photo.svg", b"\x89PNG\0")["code"] == "design_not_markup"
    assert upload("big.html", b"x" * (MAX_BYTES + 1))["code"] == "too_large"
    assert api.post("/designs", json={"name": " ", "markup": ""}).json()["field"] == "name"
    page = api.ok("POST", "/designs", {"name": "Page", "markup": LONG})

    conversation = api.new_conversation(title="Titled")

    def sent():
        api.turn(conversation)
        call = provider.calls[-1]
        return call["messages"][0]["content"], "design_read" in [tool["function"]["name"] for tool in call["tools"]]

    assert sent()[1] is False
    api.ok("PATCH", f"/conversations/{conversation}", {"designIds": [logo["id"], page["id"]]})
    system, can_read = sent()
    assert can_read and "<text>Grüße</text>" in system and "footer#legal" in system and "filler" not in system
    row = one_call(api, provider, conversation, ("design_read", {"design": "page", "element": "legal"}))
    assert row["output"] == '<footer id="legal">Small print</footer>'
    assert one_call(api, provider, conversation, ("design_read", {"design": legacy["id"]}))["status"] == "failed"

    route = f"/designs/{logo['id']}"
    api.ok("PATCH", route, {"markup": "<svg>Redrawn</svg>", "basedOn": logo["updatedAt"]})
    assert api.patch(route, json={"markup": "lost", "basedOn": logo["updatedAt"]}).json()["code"] == "design_changed"
    assert "<svg>Redrawn</svg>" in sent()[0]

    ada = daemon.add_user("ada", "user")
    assert ada.ok("GET", "/designs")["designs"] == []
    assert [ada.get(route).status_code, ada.get(f"{route}/frame").status_code] == [404, 404]
    assert ada.post("/conversations", json={"designIds": [logo["id"]]}).json()["code"] == "design_not_found"
    members = [id_of(ada)]
    api.ok("POST", "/projects", {"name": "Shared", "members": members, "designIds": [logo["id"]]})
    assert [(one["name"], one["isOwn"]) for one in ada.ok("GET", "/designs")["designs"]] == [("Logo", False)]
    assert ada.get(f"{route}/frame").headers["content-security-policy"].startswith("sandbox; default-src 'none'")
    assert [ada.patch(route, json={"name": "Mine"}).status_code, ada.delete(route).status_code] == [403, 403]

    for design in (logo, page):
        api.ok("DELETE", f"/designs/{design['id']}")
    system, can_read = sent()
    assert not can_read and "<design" not in system
    assert api.conversation(conversation)["designIds"] == []
    assert daemon.query("SELECT design_id FROM design_markup") == [(legacy["id"],)]
