import shlex

import pytest

from eyas.errors import Refusal
from eyas.mcp.browser_flags import refuse_unsafe_browser
from eyas.mcp.memory_stores import blocked_reason
from tests.eyas.folders.kit import World, link, put


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("stores"))
    home, data = world.home, world.data
    for file in (
        *(home / "My Notes/.obsidian/app.json", home / ".claude/CLAUDE.md", home / "archive/kept/a.md"),
        *(data / "vault/a.md", data / "mcp-servers/tool/index.js", data / "workspaces/0a1b/a.md"),
        *(home / "code/mem0/README.md", home / "archive old/a.md", home / "tools/mcp-server-memory"),
    ):
        put(file)
    link(home / "shortcut", home / "My Notes")
    link(home / "tools/harmless", home / "tools/mcp-server-memory")
    link(data / "mcp-servers/leak", data / "vault")
    return world


def judged(world, line="", env=None, url=None, foreign=("~/archive/kept",), folder="<home>/empty"):
    def filled(text):
        return text.replace("<home>", str(world.home)).replace("<data>", str(world.data))

    command, *args = [filled(word) for word in shlex.split(line)] or [None]
    env = {name: filled(value) for name, value in (env or {}).items()}
    return blocked_reason(world.places(foreign), command, args, env, url and filled(url), filled(folder))


@pytest.mark.parametrize(
    ("line", "found"),
    [
        ("npx -y @modelcontextprotocol/server-memory", "@modelcontextprotocol/server-memory"),
        ("npx @modelcontextprotocol/server-memory@2026.8.31", "@modelcontextprotocol/server-memory"),
        ("deno run npm:@modelcontextprotocol/server-memory@^1", "@modelcontextprotocol/server-memory"),
        (
            "node /x/node_modules/@modelcontextprotocol/server-memory/dist/index.js",
            "@modelcontextprotocol/server-memory",
        ),
        ("npx --package=@bitbonsai/mcpvault@latest x", "mcpvault"),
        ("/usr/local/bin/mcp-server-memory", "mcp-server-memory"),
        ("~/tools/harmless", "mcp-server-memory"),
        ("uvx MCP_Obsidian==0.2", "mcp-obsidian"),
        ("uvx --from git+https://example.com/a/mcp-obsidian.git@main x", "mcp-obsidian"),
        ("uv --directory /opt/mcp-obsidian run serve", "mcp-obsidian"),
        ("npx github:someone/obsidian-mcp#main", "obsidian-mcp"),
        ("npx ./obsidian-mcp-server-3.2.12.tgz", "obsidian-mcp-server"),
        ("uvx 'basic-memory[all]>=0.9' mcp", "basic-memory"),
        ("python -m basic_memory.cli.main", "basic-memory"),
        ("npx openmemory", "openmemory"),
        ("uvx mem0-mcp-server", "mem0-mcp-server"),
        ("docker run -i mcp/memory:latest", "mcp/memory"),
        ("docker run example.com/basicmachines-co/basic-memory@sha256:ab", "basic-memory"),
        ("sh -c 'cd /srv&&exec uvx mcp-server-qdrant@0.8.1'", "mcp-server-qdrant"),
        ("'npx -y mcpvault'", "mcpvault"),
        ("npx mcp-remote https://mcp.mem0.ai/mcp", "mem0.ai"),
    ],
)
def test_a_memory_package_is_known_however_it_is_run(world, line, found):
    blocked = judged(world, line)
    assert (blocked.code, blocked.found) == ("package", found)


@pytest.mark.parametrize(
    ("line", "code"),
    [
        *((f"fs ~/.{name}/x", "providerHome") for name in ("grok", "codex", "gemini", "kimi", "cursor", "codeium")),
        ("fs ~/.local/share/opencode", "providerHome"),
        ("fs <data>/cli-homes/grok", "providerHome"),
        ("fs --root=$HOME/.claude", "providerHome"),
        ("fs -d${HOME}/project/../.CLAUDE/", "providerHome"),
        ("fs ${NOTES:-~/.claude}", "providerHome"),
        ("fs ../.claude", "providerHome"),
        ("~/.claude/bin/server", "providerHome"),
        ("fs --dirs=~/project,~/.claude", "providerHome"),
        ("""fs '{"roots": ["~/.claude"]}'""", "providerHome"),
        ("docker run -v ~/.claude:/data:ro image", "providerHome"),
        ("docker run --mount type=bind,source=<home>/.claude,target=/data image", "providerHome"),
        ("docker run -e DIR=~/.claude image", "providerHome"),
        ("fs '~/My Notes/daily'", "vault"),
        ("fs file://<home>/My%20Notes", "vault"),
        ("fs --uri=file://localhost<home>/%2Eclaude?x=1", "providerHome"),
        ("fs ~/shortcut/new.md", "vault"),
        ("""sh -c 'fs "$HOME/My Notes"; true'""", "vault"),
        (r"""bash -lc 'A=1 fs ~/My\ Notes'""", "vault"),
        ("""sh -c "sh -c 'fs --root=~/shortcut'" """, "vault"),
        ("docker run '--volume=<home>/My Notes:/notes' image", "vault"),
        ("fs /srv/ai-memory/x", "vault"),
        ("fs ~/archive/kept", "vault"),
        ("sh -c 'cd ~ && fs shortcut'", "vault"),
        ("fs $EYAS_HOME/data/master.key", "eyasData"),
        ("db sqlite:///<data>/sqlite/eyas.db", "eyasData"),
        ("fs <data>/mcp-servers/leak", "eyasData"),
        ("fs <data>/workspaces/0a1b/../../vault", "eyasData"),
        # Above a protected place.
        ("fs ~", "eyasData"),
        ("fs ..", "eyasData"),
        ("sh -c 'cd ~ && fs .'", "eyasData"),
        ("fs ~/archive", "vault"),
        ("docker run -v /:/host image", "eyasData"),
    ],
)
def test_a_protected_place_is_known_however_it_is_written(world, line, code):
    assert judged(world, line).code == code


@pytest.mark.parametrize(
    "line",
    [
        "npx -y @modelcontextprotocol/server-filesystem ~/project",
        "memory --name mem0 config data",
        "npx memory-profiler-mcp my-obsidian-mcp-theme",
        "fs ~/code/mem0",
        "fs '~/archive old' ~/.claudette",
        "fs <data>/workspaces/0a1b",
        "node <data>/mcp-servers/tool/index.js",
        "fs . ./ shortcut",
        "aws-tool --credentials ~/.aws/credentials --env-file ~/project/.env",
        "sh -c 'cd ~ && HOME=~ fs ~/project'",
        "docker run -v ~/project:<home> -w / image",
        "proxy https://example.com/ai-memory/mcp?path=/ https://example.com/mem0ai/mem0",
        """fs "it's" '\0' ~nobody-here/x http://[ '~\0' %ff""",
    ],
)
def test_other_servers_pass(world, line):
    assert judged(world, line, env={"HOME": "<home>", "PATH": "/usr/bin:/bin", "TOPIC": "mem0"}) is None


def test_variables_and_urls_count_and_a_refusal_quotes_no_secret(world):
    blocked = judged(world, "fs", env={"DIRS": "secret-word:~/.claude/secret-word"})
    body = blocked.refusal().body()
    assert (blocked.refusal().status, body["code"], body["field"]) == (409, "memory_store_blocked", "env.DIRS")
    assert body["found"] == str(world.home / ".claude") and "secret-word" not in str(body)
    assert judged(world, "fs $BASE/.claude", env={"BASE": "<home>"}).field == "args"
    assert judged(world, url="file://<data>/vault").field == "url"
    assert judged(world, url="http://localhost:9/mcp?vault=%7E%2FMy+Notes").code == "vault"
    assert judged(world, url="https://mcp.mem0.ai/mcp").code == "package"
    assert judged(world, url="https://example.com/mcp") is None


def test_the_working_folder_counts_and_bare_names_are_looked_up_in_it(world):
    assert [judged(world, "fs", folder=folder).field for folder in ("<home>", "<data>/vault")] == ["cwd", "cwd"]
    assert judged(world, "fs leak", folder="<data>/mcp-servers").field == "args"
    assert judged(world, "node tool/index.js .", folder="<data>/mcp-servers") is None


def test_a_folder_taken_off_the_list_no_longer_blocks(world):
    assert judged(world, "fs ~/archive/kept", foreign=()) is None


@pytest.mark.parametrize(
    ("line", "found"),
    [
        ("npx chrome-devtools-mcp@latest --autoConnect", "--autoConnect"),
        ("sh -c 'npx chrome-devtools-mcp --auto-connect=true'", "--autoConnect"),
        ("npx chrome-devtools-mcp --userDataDir=~/.config/google-chrome/Default", "--userDataDir"),
        ("npx @playwright/mcp --user-data-dir '~/Library/Application Support/Google/Chrome'", "--userDataDir"),
        ("agent-browser mcp --tools all", "--tools all"),
        ("agent-browser mcp --tools=core,all", "--tools all"),
    ],
)
def test_a_browser_server_may_not_reach_the_users_own_browser(world, line, found):
    command, *args = shlex.split(line)
    with pytest.raises(Refusal) as refused:
        refuse_unsafe_browser(world.places(), command, args, {})
    assert (refused.value.code, refused.value.values["found"]) == ("unsafe_browser_flag", found)
    refuse_unsafe_browser(world.places(), "other-server", ["--tools", "all", "--autoConnect"], {})
