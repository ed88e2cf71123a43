"""Every GET route, from the route table."""

import re
from urllib.parse import quote

from tests.bench.search import HAN
from tests.bench.wide.samples import attach, image
from tests.fakes.exports import ended, upload
from web.areas import all_areas

ONE = "/conversations/<conversation_id>"
# It ends a sign-in at an outside service.
LEFT_OUT = {"/mcp/oauth/<issuer>/callback"}
# A route's queries. Those that end in + have more to go through or to send in the large install.
QUERIES = {
    "/conversations": ["", "archived=true", "q=the+", "q=nowhere+"],
    "/search": ["q=the+", "q=t+", "q=nowhere+", f"q={quote(HAN[:2])}+", "q=the%20project%20to+"],
    "/board": ["+", "projectId=<largest_project>+", "projectId=<largest_project>&q=the&tag=plan+"],
    "/memory/notes": ["", "q=the", "q=nowhere+", "pinned=true", "scope=<project_id>"],
    "/autonomy/approvals": ["", "status=pending", "conversationId=<conversation_id>"],
    "/observability/usage": ["days=365"],
    "/observability/traces": ["days=90", "days=90&failed=true", "days=90&conversationId=<conversation_id>+"],
    "/observability/traces.csv": ["days=90+"],
    "/schedule": ["schedule=0%208%20*%20*%20*"],
    **{
        path: ["+"]
        for path in ("/agents", "/designs", "/routines", "/skills", "/memory-delivery", "/god-mode/standings")
    },
    ONE: ["limit=100", "+"],
    f"{ONE}/export": ["format=markdown+", "format=json+"],
    f"{ONE}/run-tree": ["+"],
    f"{ONE}/children": ["+"],
    f"{ONE}/races/<race_id>/diff": ["racer=<racer>&change=0"],
}
# By a part of the path, the conversation that has such a thing.
HOLDERS = {"/race": "race", "/team": "team", "/run-tree": "specialists", "/children": "specialists"}


def _ids(samples):
    api, shop = samples.daemon.api, samples.shop

    def first(path):
        (listed, *_) = (value for value in api.ok("GET", path).values() if isinstance(value, list))
        return listed[0]["id"]

    races = f"/conversations/{shop.conversations['race']}/races"
    route = upload(api, {f"{n}.md": f"Note {n}" for n in range(20)})
    api.ok("POST", f"{route}/preview")
    return {
        "agent_id": "writer",
        "attachment_id": attach(api, shop.conversations["agent"], "photo.png", image(5_000_000)),
        "design_id": shop.design,
        "import_id": ended(api)["id"],
        "largest_project": samples.largest_project,
        "note_id": first("/memory/notes"),
        "project_id": shop.project["id"],
        "provider_id": "vllm",
        "race_id": first(races),
        "racer": api.ok("GET", f"{races}/{first(races)}")["race"]["racers"][0]["id"],
        "routine_id": first("/routines"),
        "server_id": first("/mcp/servers"),
        "skill_id": first("/skills"),
    }


def _requests(samples, ids):
    """Each as its name, its path, and whether the job grows. A route that lacks an id here is an error."""
    found = []
    for path in [route.path for area in all_areas().values() for route in area.routes if route.method == "GET"]:
        holder = next((name for part, name in HOLDERS.items() if part in path), "agent")
        conversations = {"": samples.shop.conversations[holder]}
        if path.startswith(ONE) and not re.search("<(attachment|race)_id>|/team", path):
            conversations |= {f", {name}": one for name, one in samples.unusual.items()}
        for which, conversation in conversations.items() if path not in LEFT_OUT else ():
            [(head,)] = samples.daemon.query("SELECT head_id FROM conversations WHERE id = ?", conversation)
            known = ids | {"conversation_id": conversation, "message_id": head}
            if path.endswith(("/isolation", "/sign-in")):
                known["provider_id"] = "grok-cli"
            for query in QUERIES.get(path, [""]):
                asked = f"{path}?{query.rstrip('+')}".rstrip("?")
                filled = re.sub(r"<(\w+)>", lambda name, known=known: known[name[1]], asked)
                grows = query.endswith("+") or (bool(which) and path == ONE)
                found.append((f"GET {re.sub('<[a-z_]+>', '*', asked)}{which}", filled, grows))
    return found


def time_all(stopwatch, samples):
    daemon = stopwatch.daemon
    wanted = _requests(samples, stopwatch.time("find ids, and preview an import", lambda: _ids(samples), rounds=1))

    def get(api, path):
        response = api.get(path)
        assert response.is_success, f"{path}: {response.text}"

    for name, path, grows in [*wanted, ("GET /metrics", f"{daemon.url}/metrics", False)]:
        stopwatch.time(name, get, prepare=lambda path=path: (daemon.api, path), grows=grows)
    # Someone who has little, among much of others'.
    with daemon.add_user("newcomer", "user") as api:
        for path in ("/conversations", "/home", "/board", "/autonomy/approvals", "/designs", "/god-mode/standings"):
            stopwatch.time(f"GET {path}, as a newcomer", get, prepare=lambda path=path: (api, path))
