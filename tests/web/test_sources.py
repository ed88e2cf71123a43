import shutil

from tests.fakes import claude_cli
from tests.fakes.agent import one_call, rows
from tests.harness import FAKE_KEY, eventually


def register(daemon, label, version, **files):
    (folder := daemon.folder / "home" / f"{label}{version}").mkdir()
    for name, text in files.items():
        (folder / f"{name}.py").write_text(text)
    made = daemon.api.ok("POST", "/search-sources", {"path": str(folder), "label": label, "version": version})
    return made["id"], folder


def settled(api):
    def listed():
        sources = api.ok("GET", "/search-sources")["sources"]
        return all(source["status"] != "indexing" for source in sources) and sources

    return eventually(listed)


def offered(api, provider, conversation):
    api.turn(conversation)
    return {tool["function"]["name"]: tool["function"] for tool in provider.calls[-1]["tools"]}


def test_sources_are_indexed_pinned_searched_and_kept_current(daemon, api, provider):
    api.ok("PUT", "/memory/settings", {"capture": False})
    conversation = api.new_conversation(title="Titled")
    route = f"/conversations/{conversation}"
    assert not {"source_search", "source_read"} & offered(api, provider, conversation).keys()
    old, _ = register(daemon, "Shop", "1", cart="def cart_total():\n    return 1\n")
    new, folder = register(daemon, "Shop", "2", cart="def cart_total():\n    return 2\n", tax="def cart_tax(): ...\n")
    assert [(one["status"], one["files"]) for one in settled(api)] == [("ready", 1), ("ready", 2)]

    user = daemon.add_user("ada", "user")
    assert len(user.ok("GET", "/search-sources")["sources"]) == 2
    assert user.post("/search-sources", json={"path": str(folder)}).status_code == 403
    for body, code in [
        ({"path": str(daemon.home)}, "containsEyasData"),
        ({"path": "shop"}, "notAbsolute"),
        ({"path": str(folder), "label": "shop", "version": "2"}, "source_exists"),
    ]:
        assert api.post("/search-sources", json=body).json()["code"] == code
    assert api.patch(route, json={"sourceIds": ["absent"]}).json()["code"] == "source_not_found"

    def call(name, **arguments):
        return one_call(api, provider, conversation, (name, arguments))

    assert api.ok("GET", f"{route}/sources") == {"origin": "auto", "searched": [], "needsPin": [old, new]}
    assert "needsPin: Shop 1, Shop 2" in call("source_search", query="cart_total")["output"]
    api.ok("PATCH", route, {"sourceIds": [new]})
    assert offered(api, provider, conversation)["source_search"]["description"].endswith("Sources: Shop 2.")
    assert call("source_read", path="cart.py", offset=2)["output"].endswith("2:     return 2")
    assert call("source_read", path="cart.py", source="Shop 1")["status"] == "failed"

    (folder / "cart.py").write_text("def cart_sum(): ...\n")
    (folder / "tax.py").rename(folder / "vat.py")
    # A search waits only so long for the index, and says if that was not enough.
    found = eventually(lambda: (text := call("source_search", query="cart")["output"]).count("indexed") == 0 and text)
    assert sorted(found.split("\n\n")) == [
        "[Shop 2] cart.py\n1: def cart_sum(): ...",
        "[Shop 2] vat.py\n1: def cart_tax(): ...",
    ]
    assert not [node for node in api.actors().values() if node["kind"] == "indexer"]

    claude_cli.install(daemon.folder / "bin")
    api.ok("PATCH", "/model/providers/claude-code", {"enabled": True, "apiKey": FAKE_KEY})
    script = claude_cli.script(["bridged", "source_search", {"query": "cartTax"}])
    (row,) = rows(api.turn(conversation, script, provider="claude-code", model="claude-code-default"))
    assert (row["name"], row["status"]) == ("source_search", "succeeded") and "vat.py" in row["output"]

    shutil.rmtree(folder)
    api.ok("POST", f"/search-sources/{new}/index")
    assert settled(api)[1]["error"]["code"] == "notFound"
    api.ok("DELETE", f"/search-sources/{new}")
    assert api.conversation(conversation)["sourceIds"] == []
    assert [file.name for file in (daemon.home / "data" / "sources").iterdir()] == [f"{old}.db"]
    assert api.ok("GET", f"{route}/sources")["searched"] == [old]


def test_pins_and_designs_are_inherited_and_an_unfinished_index_is_resumed(daemon, api):
    first, second = (register(daemon, "Shop", version, cart="total = 1")[0] for version in "12")
    design = api.ok("POST", "/designs", {"name": "Cart", "markup": "<p>Cart</p>"})["id"]
    kind = api.ok("POST", "/project-types", {"name": "Shops", "sourceIds": [first]})["id"]
    plain = api.ok("POST", "/projects", {"name": "Plain", "typeId": kind})["id"]
    own = api.ok("POST", "/projects", {"name": "Own", "typeId": kind, "sourceIds": [second], "designIds": [design]})[
        "id"
    ]

    def pins(method, path, **body):
        conversation = api.ok(method, path, body)
        return conversation["sourceIds"], conversation["designIds"]

    assert pins("POST", "/conversations", projectId=plain) == ([first], [])
    assert pins("POST", "/conversations", projectId=own) == ([second], [design])
    route = f"/conversations/{api.new_conversation(sourceIds=[first])}"
    assert pins("PATCH", route, projectId=own) == ([second], [])
    assert pins("PATCH", route, projectId=plain, sourceIds=[second, second]) == ([second], [])
    api.ok("PATCH", route, {"sourceIds": []})
    assert api.ok("GET", f"{route}/sources") == {"origin": "project", "searched": [first], "needsPin": []}
    api.ok("DELETE", f"/search-sources/{second}")
    assert api.ok("GET", f"/projects/{own}")["sourceIds"] == [first]

    settled(api)
    daemon.stop()
    daemon.query("UPDATE search_sources SET indexed_at = NULL, files = 0")
    shutil.rmtree(daemon.home / "data" / "sources")
    assert [(one["status"], one["files"]) for one in settled(daemon.start().api)] == [("ready", 1)]
