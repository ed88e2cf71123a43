"""Every route, against `access.txt`: the least role that may call it."""

import re
from pathlib import Path

from tests.harness import Api
from tests.web.conftest import id_of

ROLES = ("nobody", "guest", "user", "admin")
TABLE = {
    (method, path): role
    for role, method, path in map(str.split, Path(__file__).with_name("access.txt").read_text().splitlines())
}
# Everyone may read these, and only admins change them.
COMMON = re.compile(r"/(agents|model|skills)/")


def operations(api):
    description = api.ok("GET", "/openapi.json")
    found = {
        (method.upper(), path.removeprefix("/api/v1")): operation
        for path, by_method in description["paths"].items()
        for method, operation in by_method.items()
    }
    return found, description["components"]["schemas"]


def least_value(schema, schemas):
    """One that the schema accepts, so that a request gets as far as the question of whose it is."""
    if "$ref" in schema:
        return least_value(schemas[schema["$ref"].rpartition("/")[2]], schemas)
    if "enum" in schema:
        return schema["enum"][0]
    if "anyOf" in schema:
        return least_value(schema["anyOf"][0], schemas)
    if schema.get("type") == "object":
        return {name: least_value(schema["properties"][name], schemas) for name in schema.get("required", ())}
    if schema.get("type") == "array":
        return [least_value(schema["items"], schemas)] * schema.get("minItems", 0)
    return {"string": "2030-01-01", "integer": 1, "number": 1, "boolean": True}[schema["type"]]


def test_each_route_lets_in_only_whom_it_should(daemon):
    assert set(operations(daemon.api)[0]) == set(TABLE)
    clients = {"nobody": Api(daemon.url), **{role: daemon.add_user(role, role) for role in ROLES[1:]}}
    for (method, path), least in TABLE.items():
        if least == "nobody" or path == "/auth/logout":
            continue
        for role, client in clients.items():
            address, headers = re.sub(r"{\w+}", "x", path), {"X-Forwarded-For": "127.0.0.1"}
            status = client.request(method, address, json=[], headers=headers).status_code
            refusal = 401 if role == "nobody" else 403 if ROLES.index(role) < ROLES.index(least) else None
            assert status == refusal if refusal else status < 500 and status not in (401, 403), (method, path, role)


def test_no_route_reaches_what_is_another_users(daemon, api):
    user, other = daemon.add_user("first", "user"), daemon.add_user("second", "user")
    conversation = user.new_conversation()
    here, turn = f"/conversations/{conversation}", user.turn(conversation).frames[-1]["message"]["id"]
    agent = api.ok("POST", "/agents", {"name": "Clerk"})["id"]
    routine = {"name": "Daily", "agentId": agent, "prompt": "Go", "schedule": "0 9 29 2 *", "timeZone": "UTC"}
    ids = {
        "conversation_id": conversation,
        "message_id": turn,
        "turn_id": turn,
        "user_id": id_of(user),
        "attachment_id": user.ok("POST", f"{here}/attachments", files={"file": ("a.txt", b"a")})["id"],
        "project_id": user.ok("POST", "/projects", {"name": "Mine"})["id"],
        "note_id": user.ok("POST", "/memory/notes", {"title": "Mine", "text": "Mine"})["id"],
        "design_id": user.ok("POST", "/designs", {"name": "Mine", "markup": "<p>Mine</p>"})["id"],
        "routine_id": user.ok("POST", "/routines", routine)["id"],
        "import_id": user.ok("POST", "/imports", {})["id"],
        "key_id": user.ok("POST", "/api-keys", {"name": "Mine", "scopes": ["chat"]})["id"],
        "rule_id": user.ok("POST", "/autonomy/rules", {"tool": "write_file"})["id"],
    }
    found, schemas = operations(api)
    reached = []
    for (method, path), operation in found.items():
        if TABLE[method, path] not in ("guest", "user") or "{" not in path or COMMON.match(path):
            continue
        content = operation.get("requestBody", {}).get("content", {})
        options = {"files": {"file": ("a.md", b"a")}} if "multipart/form-data" in content else {}
        if "application/json" in content:
            options["json"] = least_value(content["application/json"]["schema"], schemas)
        options["params"] = {"racer": "x", "change": 0} if path.endswith("/diff") else {}
        response = other.request(method, re.sub(r"{(\w+)}", lambda name: ids.get(name[1], "x"), path), **options)
        if response.status_code != 404:
            reached.append((method, path, response.status_code, response.text[:200]))
    assert not reached, "\n".join(map(str, reached))
