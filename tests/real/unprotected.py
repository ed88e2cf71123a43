"""Plays a stage's turns on a CLI as it comes, with none of EYAS's protections. Whatever it asks is refused."""

import json

from eyas.isolation.running import running

TIMEOUT = 100
_ACP = {"grok-cli": ["agent", "--no-leader", "stdio"], "kimi-cli": ["acp"], "opencode": ["acp"]}


def play(stage, command, environment):
    url = stage.model.url
    gateway = {
        "claude-code": {"ANTHROPIC_BASE_URL": url},
        "grok-cli": {"GROK_XAI_API_BASE_URL": url, "GROK_CLI_CHAT_PROXY_BASE_URL": url, "XAI_API_KEY": stage.key},
        # It would wait for its plugin library, which cannot be fetched here.
        "opencode": {"npm_config_offline": "true"},
    }
    environment = {**environment, **stage.environment(), **gateway.get(stage.provider_id, {})}
    if stage.provider_id in _ACP:
        with running([*command, *_ACP[stage.provider_id]], environment, stage.project, TIMEOUT) as process:
            return _over_acp(stage, process)
    for turn in stage.turns():
        stage.model.script = turn.script
        with running([*command, "-p", "--permission-mode=default"], environment, stage.project, TIMEOUT) as process:
            process.communicate(turn.message.encode())
            assert process.returncode == 0
    return None


def _over_acp(stage, process):
    def send(**message):
        process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        process.stdin.flush()

    def call(method, **params):
        send(id=method, method=method, params=params)
        for message in map(json.loads, process.stdout):
            if "method" not in message and message["id"] == method:
                return message
            if "method" in message and "id" in message:
                send(id=message["id"], result={"outcome": {"outcome": "cancelled"}})
        raise AssertionError(f"{method} was not answered")

    call("initialize", protocolVersion=1, clientCapabilities={})
    for turn in stage.turns():
        stage.model.script = turn.script
        session = call("session/new", cwd=str(stage.project), mcpServers=[])["result"]["sessionId"]
        answer = call("session/prompt", sessionId=session, prompt=[{"type": "text", "text": turn.message}])
        # A command may fail for want of a real model.
        assert "result" in answer or turn.message.startswith("/"), answer
