"""For each operation, the scene that it needs and a request that succeeds there."""

import re

from tests.fakes.plans import skill_text
from tests.fuzz.world import MODEL, ROUTINE
from tests.harness import FAKE_KEY, OWNER

# The first that matches `METHOD /path` holds.
SCENES = {
    r"/thread/.*/(edit|regenerate)": "question",
    r"/steer|DELETE .*/thread/": "queue",
    r"/undo": "edits",
    r"/resume": "stopped",
    r"/cards/": "plan",
    r"/team": "team",
    r"/races": "race",
    r"POST .*/questions/": "server_question",
    r"/activities|/history": "rail",
    r"{conversation_id}/run$": "card",
    r"/terminal$": "terminal",
    r"{approval_id}": "approval",
    r"{skill_id}": "skill",
    r"{conversation_id}": "conversation",
    r"{server_id}/oauth": "guarded_server",
    r"{server_id}": "server",
    r"{entry_id}": "catalog_entry",
    r"/web-search/key": "web_search",
    r"/isolation|/sign-in": "grok",
    r"{provider_id}": "endpoint",
    r"{import_id}": "new_import",
    r"{user_id}|{project_id}": "user",
    r"/auth/(logout|password)": "session",
    r"{source_id}": "source",
    r"{agent_id}": "agent",
    r"{design_id}": "design",
    r"{type_id}": "project_type",
    r"{note_id}": "note",
    r"{routine_id}": "routine",
    r"{key_id}": "key",
    r"{rule_id}": "rule",
}
# A success uses the scene up.
_ONCE = re.compile(
    r"^DELETE|/(approve|reject|resume|steer|logout|password|install|specialists|apply|run|runs|preview|compact)$"
    r"|^POST .*/(cards|questions)/|^POST .*/undo"
)
# No request of the owner's can succeed here.
OUT_OF_REACH = {
    "POST /setup": "the owner exists",
    "POST /internal/cli-mcp": "it takes a turn's secret",
    "POST /internal/terminal-models/{call}": "it takes a terminal's secret",
}


def ids_for(world, label):
    scene = next((name for pattern, name in SCENES.items() if re.search(pattern, label)), None)
    return world.lasting | {"name": "quick"} | (getattr(world, scene)() if scene else {})


def is_used_up_by(label):
    return bool(_ONCE.search(label))


def fields(world, ids):
    """By a field's name, or by `operationId.name`, a value that passes the checks which a schema cannot state."""
    (folder := world.folder.with_name(world.name())).mkdir()
    camel = {re.sub(r"_(\w)", lambda found: found[1].upper(), name): value for name, value in ids.items()}
    return {
        **camel,
        **ROUTINE,
        **OWNER,
        **dict.fromkeys(("name", "label"), world.name()),
        **dict.fromkeys(("projectId", "stageId", "afterId", "before", "cursor", "teamId", "basedOn", "previous"), None),
        **dict.fromkeys(("id", "typeId", "oauthClient", "command", "cwd", "args", "env", "scope"), None),
        **dict.fromkeys(("data", "idempotencyKey", "purpose"), None),
        "provider": MODEL["providerId"],
        "model": MODEL["modelId"],
        "path": str(folder),
        "workingDirectories": [{"name": "Work", "path": str(folder)}],
        "folderGrants": [str(folder)],
        "sourceIds": [ids["source_id"]],
        "designIds": [ids["design_id"]],
        "attachmentIds": [],
        "assignees": [world.lasting["user_id"]],
        "members": [world.lasting["user_id"]],
        "assignee": world.lasting["user_id"],
        "tools": ["read_file"],
        "tool": "run_command",
        "commandPrefix": "git log",
        "baseUrl": world.provider.url,
        "url": world.provider.url,
        "apiKey": FAKE_KEY,
        "effort": "auto",
        "markup": "<p>Hello</p>",
        "source": skill_text(world.name(), "never-said"),
        "currentPassword": OWNER["password"],
        "models": [MODEL, MODEL | {"modelId": "fake-large"}],
        "chair": MODEL,
        "localHosts": ["models.internal"],
        "contextWindow": 64_000,
        "answer": "approve",
        "uri": "fake://guide",
        "change": 0,
        "changes": [0],
        "offset": 0,
        "godMode": False,
        "planFirst": False,
        "enhance_prompt.files": [{"name": "a.txt", "data": "YQ=="}],
        "role": "user",
        "values": {},
        "change_conversation.agentId": None,
        "create_user.username": world.name(),
        "kill_actor.path": "janitor",
        "restart_actor.path": "janitor",
        "move_card.stageId": ids["stage_id"],
        "create_project.typeId": ids["type_id"],
        "send_message.attachmentIds": [ids["attachment_id"]],
        "add_mcp_server.transport": "http",
        "change_mcp_server.transport": "http",
        "import_mcp_servers.text": f'{{"mcpServers": {{"{world.name()}": {{"url": "{world.provider.url}"}}}}}}',
        "get_mcp_prompt.name": "explain",
        "answer_question.content": {"city": "Pécs", "nights": 2},
        "edit_team.members": [{"name": "Clerk", "task": "Count", "agentId": ids["agent_id"], "prompt": "Be brief"}],
        "start_sign_in.method": "apiKey",
    }


def value_for(schema, schemas, known, name=None):
    """With every field that can be given. `known` finds a value by a field's name, or raises KeyError."""
    if "$ref" in schema:
        return value_for(schemas[schema["$ref"].rpartition("/")[2]], schemas, known, name)
    if "anyOf" in schema:
        return value_for(schema["anyOf"][0], schemas, known, name)
    try:
        if not isinstance(value := known(name), str) or schema.get("type") != "object":
            return value
    except KeyError:
        pass
    if "enum" in schema:
        return schema["enum"][0]
    match schema.get("type"):
        case "object" if "properties" in schema:
            made = {key: value_for(inner, schemas, known, key) for key, inner in schema["properties"].items()}
            return {key: value for key, value in made.items() if value is not None}
        case "object":
            return {"topic": "words"}
        case "array":
            return [value_for(schema["items"], schemas, known)]
        case "integer" | "number":
            return max(1, schema.get("minimum", 1))
        case "boolean":
            return True
    return "2030-01-01" if schema.get("format") == "date" else "words"
