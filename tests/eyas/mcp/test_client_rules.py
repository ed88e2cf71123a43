import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from eyas.errors import Refusal
from eyas.mcp import forms, names, results, written
from eyas.mcp.forms import McpAnswer
from eyas.mcp.schemas import Hopeless, mended
from eyas.mcp.secrets import without_secrets
from eyas.mcp.servers import Server
from eyas.providers.request import ToolDefinition
from eyas.providers.wire.schemas import ForeignTool, for_anthropic, for_gemini, for_ollama
from eyas.tools.on_demand import Shelf
from eyas.tools.tool import Arguments, Tool

KEYWORDS = "type properties items prefixItems required anyOf oneOf allOf $ref enum const pattern minimum a b"
SCHEMA_LIKE = st.recursive(
    st.sampled_from([None, True, False, 1, "object", "array", "String", "a", "#", "#/properties/a", "("]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYWORDS.split()), inner, max_size=4),
)
TEXT = {"type": "string"}


@given(st.text(min_size=1, max_size=100), st.sets(st.text(min_size=1, max_size=90), min_size=2, max_size=4))
def test_names_are_legal_and_distinct(server, tools):
    made = {names.tool_name(server, tool) for tool in tools}
    assert len(made) == len(tools) and all(re.fullmatch(r"mcp_[A-Za-z0-9_-]{1,60}", name) for name in made)


def test_accents_go_however_they_are_composed():
    assert names.tool_name("Büro (EU)", "a") == names.tool_name("Bu\u0308ro (EU)", "a") == "mcp_Buro-EU_a"


def test_no_server_takes_the_name_of_anothers_tool():
    prefixes = [names.prefix("a"), names.prefix("a_b")]
    assert names.tool_name("a_b", "c", prefixes) == "mcp_a_b_c" != names.tool_name("a", "b_c", prefixes)


@given(SCHEMA_LIKE)
def test_whatever_a_schema_holds_it_is_hopeless_or_valid_for_everyone(shape):
    for schema in (shape, {"properties": {"a": TEXT, "b": shape}}):
        try:
            tool = ForeignTool("t", "", mended(schema))
        except Hopeless:
            continue
        for adapted in (tool.schema, for_anthropic(tool), for_gemini(tool), for_ollama(tool)):
            Draft202012Validator.check_schema(adapted)
            assert adapted["type"] == "object" and not adapted.keys() & {"anyOf", "oneOf", "allOf"}


def test_references_are_spelt_out_and_a_choice_at_the_top_is_merged():
    node = {"properties": {"name": TEXT, "children": {"items": {"$ref": "#/$defs/node"}}}}
    branches = [
        {"properties": {"id": TEXT, other: shape}, "required": ["id", other]}
        for other, shape in (("tree", {"$ref": "#/$defs/node"}), ("url", TEXT))
    ]
    tree = {"type": "object", "properties": {"name": TEXT, "children": {"type": "array", "items": {"type": "object"}}}}
    assert mended({"$defs": {"node": node}, "oneOf": branches}) == {
        "type": "object",
        "properties": {"id": TEXT, "tree": tree, "url": TEXT},
        "required": ["id"],
    }


def test_a_schema_that_explodes_is_hopeless():
    levels = {str(n): {"anyOf": [{"$ref": f"#/$defs/{n + 1}"}] * 4} for n in range(12)} | {"12": TEXT}
    with pytest.raises(Hopeless, match="too large"):
        mended({"$defs": levels, "properties": {"a": {"$ref": "#/$defs/0"}}})


def test_each_provider_is_spared_what_it_refuses():
    shapes = {"$top": {"type": ["integer", "null"], "enum": [1, 2]}, "q": {"anyOf": [TEXT, {"type": "null"}]}}
    tool = ForeignTool("t", "", mended({"properties": shapes, "required": ["$top"]}))
    assert list(for_anthropic(tool)["properties"]) == ["q"] and "$top" in for_anthropic(tool)["description"]
    assert for_gemini(tool)["properties"] == {"$top": {"type": "integer", "description": "(enum: [1,2])"}, "q": TEXT}
    assert for_ollama(tool)["properties"] == {"$top": {"type": "integer", "enum": [1, 2]}, "q": TEXT}


def test_the_shelf_ranks_names_first_and_keeps_the_latest_that_fit():
    said = {f"t{n}": "Lists things." for n in range(200)} | {"createIssue": "Opens one.", "note": "About an issue."}
    shelf = Shelf({n: Tool(ToolDefinition(n, text, {}), "mcp", Arguments, None, None, 10) for n, text in said.items()})
    assert shelf.find("create issues") == ["createIssue", "note"]
    shelf.want(said)
    assert len(shelf.loaded(116, 10**6)) == 116 and list(shelf.loaded(116, 25)) == ["createIssue", "note"]


@pytest.mark.parametrize(
    "text",
    [
        '{"mcpServers": {"a": {"command": "npx", "args": ["-y", "https://x//y z"], "env": {"N": 1}}}}',
        '```json\n"a": { // mine\n "command": "npx -y", "args": ["https://x//y z",], "env": {"N": "1"},},\n```',
        '{"mcp": {"servers": {"a": {"command": "npx", "args": "-y \'https://x//y z\'", "env": {"N": 1}}}}}',
        '{"mcp": {"a": {"type": "local", "command": ["npx", "-y", "https://x//y z"], "environment": {"N": 1}}}}',
    ],
)
def test_a_block_reads_the_same_as_each_vendor_writes_it(text):
    (one,) = written.pasted(text, "/home")
    assert (one.name, one.command, one.args, one.env) == ("a", "npx", ("-y", "https://x//y z"), {"N": "1"})


@pytest.mark.parametrize("text", ["", "npx -y a", "{}", '{"a": 1}', '{"a": {"url": "ftp://x"}}', '{"command": "x"}'])
def test_what_is_no_block_is_refused(text):
    with pytest.raises(Refusal, match=r"^text: "):
        written.pasted(text, "/home")


def test_a_block_keeps_its_folder_its_disabled_tools_and_all_arguments():
    entry = {"command": ["x", "a"], "args": "${userHome}/b", "cwd": "${HOME}", "disabledTools": ["t"], "timeout": 5}
    (one,) = written.pasted(json.dumps({"a": entry}), "/my home")
    assert (one.args, one.cwd, one.disabled_tools) == (("a", "/my home/b"), "/my home", ("t",))


@pytest.mark.parametrize(
    ("more", "named"),
    [
        ({"envFile": ".env"}, "envFile"),
        ({"args": ["${input:t}"]}, "${input:t}"),
        ({"env": {"A": "${PATH}"}}, "${PATH}"),
    ],
)
def test_what_a_block_would_lose_is_refused_by_name(more, named):
    with pytest.raises(Refusal, match=re.escape(f"a: {named}: ")):
        written.pasted(json.dumps({"a": {"command": "x", **more}}), "/home")


def test_the_file_has_defaults_and_a_variable_stays_one_argument(tmp_path):
    (file := tmp_path / "mcp.yaml").write_text("a:\n  command: x ${D:-d}\n  args: --dir ${D} ${UNSET:-d}\n")
    (one,), _ = written.from_file(file, {"D": "/my files"})
    assert one.args == ("/my files", "--dir", "/my files", "d")


def test_a_success_loses_only_secrets_and_a_failure_every_value():
    env = {"GH_TOKEN": 'made-"up"-1', "KEY_FILE": "/srv/a.pem", "DB": "postgres://me:made-up-2@db/x"}
    server = Server("", env=env, headers={"Authorization": "Bearer made-up-3"})
    said = json.dumps(['made-"up"-1', "made-up-2", "made-up-3", "/srv/a.pem"])
    assert json.loads(without_secrets(server, said, failed=False)) == ["[hidden]"] * 3 + ["/srv/a.pem"]
    assert json.loads(without_secrets(server, said)) == ["[hidden]"] * 4


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_the_file_keeps_values_as_written_and_a_bad_entry_costs_only_itself(tmp_path, encoding, line_end):
    text = (
        "mcpServers:\n  büro:\n    command: /my tools/run\n    args: [010, 1.10, no, ~]\n    enabled: No\n"
        "    env:\n      KEY: ${SET}\n  unset:\n    url: https://x.example/${UNSET}\n"
    )
    (file := tmp_path / "mcp.yaml").write_text(text, encoding, newline=line_end)
    (one,), (problem,) = written.from_file(file, {"SET": "value"})
    assert (one.name, one.command, one.args) == ("büro", "/my tools/run", ("010", "1.10", "no", "~"))
    assert (one.enabled, one.env) == (False, {"KEY": "value"}) and problem.startswith("unset: ${UNSET}")


@pytest.mark.parametrize("content", [{"n": "1"}, {"n": True}, {"n": 0}, {"pick": ["c"]}])
def test_an_answer_that_does_not_fit_its_form_is_refused(content):
    shapes = {"n": {"type": "integer", "minimum": 1}, "pick": {"type": "array", "items": {"enum": ["a", "b"]}}}
    with pytest.raises(Refusal, match=f"content.{next(iter(content))}"):
        forms.checked(McpAnswer("accept", content), forms.fields_of({"properties": shapes}))


def test_content_that_is_no_text_or_image_is_named():
    parts = [
        {"type": "audio", "mimeType": "audio/wav", "data": "AA"},
        {"type": "resource_link", "uri": "a:b", "name": "B"},
    ]
    assert results.of_call({"content": parts, "structuredContent": {"n": 1}}).text.splitlines() == [
        '{"n":1}',
        "[content omitted (audio/wav): it cannot be shown]",
        "[resource a:b: B]",
    ]


def test_an_optional_field_as_older_python_servers_write_it_is_a_field_of_its_type():
    nullable = {"anyOf": [{"type": "integer", "minimum": 1}, {"type": "null"}], "title": "Seats", "default": None}
    shapes = {"seats": nullable, "note": {"type": "string", "oneOf": [{"title": "No value"}]}}
    seats, note = forms.fields_of({"properties": shapes})
    assert (seats.label, seats.kind, seats.minimum, note.kind) == ("Seats", "integer", 1, "text")
