"""A real model on llama.cpp chooses a tool call, and the daemon runs it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.fakes.agent import calling, read, rows
from tests.fakes.provider import FakeProvider
from tests.harness import Daemon, clean_environment

pytestmark = [pytest.mark.real, pytest.mark.timeout(600)]

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
DOWNLOAD = "import sys, huggingface_hub as h; print(h.snapshot_download(sys.argv[1], allow_patterns=sys.argv[2:]))"
# Its own template knows no tools.
TEMPLATE = """{% if tools %}<|im_start|>system
Functions: {{ tools | map(attribute="function") | map(attribute="name") | join(", ") }}<|im_end|>
{% endif %}{% for m in messages if m.role != "system" %}<|im_start|>{{ m.role }}
{{ m.content or '' }}{% for t in m.tool_calls or [] %}<tool_call>{"name": "{{ t.function.name }}", \
"arguments": {{ t.function.arguments | tojson }}}</tool_call>{% endfor %}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}"""


def with_tools_template(folder):
    command = [sys.executable, "-c", DOWNLOAD, MODEL, "*.json", "*.safetensors"]
    snapshot = Path(subprocess.check_output(command, env=clean_environment(folder), text=True).strip())
    (model := folder / "smol-tools").mkdir()
    for file in snapshot.iterdir():
        (model / file.name).symlink_to(file.resolve())
    settings = json.loads((config := model / "tokenizer_config.json").read_text())
    config.unlink()
    config.write_text(json.dumps(settings | {"chat_template": TEMPLATE}))
    return model


def test_after_two_examples_it_reads_the_file_that_it_is_asked_about(tmp_path):
    with Daemon(tmp_path, EYAS_EMBEDDED_MODEL=str(with_tools_template(tmp_path))) as daemon, FakeProvider() as teacher:
        api = daemon.api
        api.use(teacher)
        api.ok("PATCH", "/model/providers/embedded/models/smol-tools", {"supportsTools": True})
        agent = api.ok("POST", "/agents", {"name": "Reader", "tools": ["read_file"], "maxTurns": 2})
        conversation = api.ok("POST", "/conversations", {"agentId": agent["id"]})
        for city, weather in (("rome", "Sunny"), ("oslo", "Snow"), ("paris", "Drizzle")):
            Path(conversation["workingDirectories"][0]["path"], f"{city}.txt").write_text(weather)
        # A model this small was never trained for tools, and follows only what it has seen done.
        for city in ("rome", "oslo"):
            teacher.script(calling(read(f"{city}.txt")))
            api.turn(conversation["id"], f"What is in {city}.txt?")

        turn = api.turn(conversation["id"], "What is in paris.txt?", provider="embedded", model="smol-tools")
    assert turn.meta["provider"] == "embedded" and rows(turn), turn.frames[-1]
    call = rows(turn)[0]
    assert (call["name"], call["input"], call["status"]) == ("read_file", {"path": "paris.txt"}, "succeeded")
    assert "Drizzle" in call["output"]
