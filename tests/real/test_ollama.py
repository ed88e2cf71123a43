"""A real Ollama with a small real model, on its native route and on its imitations of the others."""

import shutil
import socket
import subprocess
import sys

import httpx2
import pytest

from eyas.conversations.blocks import ToolCall, ToolResult
from eyas.providers.models import ModelFacts
from eyas.providers.request import ToolDefinition
from tests.fakes.wire import ask, assistant, listed, user
from tests.harness import ROOT, TEST_MODEL, Daemon, clean_environment, eventually

pytestmark = [pytest.mark.real, pytest.mark.timeout(600)]

PACKAGE = "ollama=0.24.0=cpu*"
PREFIX = ROOT / ".cache" / "ollama"
QUESTION = "What is the capital of France?"
FETCH = (
    "import sys, pathlib, eyas.providers.embedded.fetch as f; print(f.fetch(pathlib.Path(sys.argv[1]), sys.argv[2]))"
)
CALLING = """{{ if .Tools }}{{ end }}{{ range .Messages }}{{ range .ToolCalls }}\
{"name": "{{ .Function.Name }}", "arguments": {{ json .Function.Arguments }}}{{ end }}{{ end }}
""" + "".join(f'{{"name": "weather", "arguments": {{"city": "{city}"}}}}\n' for city in ["Paris"] * 4)
MODELS = {
    "smol": "",
    "narrow": "PARAMETER num_ctx 256",
    # Whatever it is asked, it counts on until its window is full.
    "endless": 'TEMPLATE "{{ if .Prompt }}{{ end }}1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11,"\nPARAMETER repeat_penalty 1',
    # Too small to choose a call, so its template leads it into one.
    "caller": f'TEMPLATE """{CALLING}"""\nPARAMETER repeat_penalty 1\nPARAMETER stop """\n"""',
}


def installed():
    if not (PREFIX / "bin" / "ollama").exists():
        micromamba = shutil.which("micromamba") or pytest.skip("Installing Ollama takes micromamba.")
        subprocess.run([micromamba, "create", "-y", "-q", "-p", PREFIX, "-c", "conda-forge", PACKAGE], check=True)
    return PREFIX / "bin" / "ollama"


class Server(httpx2.Client):
    def __init__(self, port):
        self.origin = f"http://127.0.0.1:{port}"
        super().__init__(base_url=self.origin, trust_env=False, timeout=120)

    def is_up(self):
        try:
            return self.get("/api/version").is_success
        except httpx2.TransportError:
            return False

    def window(self, model):
        return next(row["context_length"] for row in self.get("/api/ps").json()["models"] if model in row["name"])

    def one_token(self, model, prompt="hi", **options):
        body = {"model": model, "messages": [{"role": "user", "content": prompt}], "options": {"num_predict": 1}}
        return self.post("/api/chat", json={**body, "stream": False}, **options).json()


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    program, folder = installed(), tmp_path_factory.mktemp("ollama")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = clean_environment(
        folder, OLLAMA_HOST=f"127.0.0.1:{port}", OLLAMA_NO_CLOUD="1", OLLAMA_NUM_PARALLEL="1"
    )

    def run(*command):
        done = subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    weights = run(sys.executable, "-c", FETCH, ROOT / ".cache" / "models", TEST_MODEL).splitlines()[-1]
    with (
        (folder / "ollama.log").open("wb") as log,
        subprocess.Popen([program, "serve"], env=environment, stdout=log, stderr=log) as process,
        Server(port) as server,
    ):
        try:
            eventually(server.is_up)
            for name, more in MODELS.items():
                # On busy cores, one thread is several times faster than two.
                (folder / "Modelfile").write_text(
                    f"FROM {weights}\nPARAMETER num_thread 1\nPARAMETER temperature 0\n{more}\n"
                )
                run(program, "create", name, "-f", "Modelfile")
            yield server
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def api(ollama, tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("daemon"), OLLAMA_HOST=ollama.origin.removeprefix("http://")) as daemon:
        daemon.api.ok("PATCH", "/model/providers/ollama", {"enabled": True})
        daemon.api.ok("POST", "/model/providers/ollama/models/refresh")
        daemon.api.use(None, "anthropic", ollama.origin)
        daemon.api.use(None, "openai", f"{ollama.origin}/v1")
        yield daemon.api


async def test_the_server_reports_window_and_capabilities(ollama):
    models = await listed("ollama", ollama.origin)
    smol = models["smol:latest"]
    assert (smol.context_window, smol.supports_tools, smol.supports_images, smol.remote) == (8192, False, False, False)
    assert smol.reasoning.levels == () and models["caller:latest"].supports_tools


@pytest.mark.parametrize("provider_id", ["ollama", "anthropic", "openai"])
def test_it_answers_through_the_daemon(api, provider_id):
    turn = api.turn(api.new_conversation(), QUESTION, provider=provider_id, model="smol:latest")
    assert "Paris" in turn.text and (turn.meta["outcome"], turn.meta["provider"]) == ("completed", provider_id)
    assert turn.meta["usage"]["inputTokens"] > 10 and turn.meta["usage"]["outputTokens"] > 0


@pytest.mark.parametrize("protocol", ["ollama", "anthropic", "responses", "chat"])
async def test_tool_calls_on_every_route(ollama, protocol):
    url = ollama.origin if protocol in ("ollama", "anthropic") else f"{ollama.origin}/v1"
    tool = ToolDefinition("weather", "The weather.", {"type": "object", "properties": {"city": {"type": "string"}}})
    history = [
        user("Is it warm?"),
        assistant(ToolCall("functions.weather:0", "weather", {"city": "Paris"})),
        user(ToolResult("functions.weather:0", "weather", "succeeded", "Sunny."), QUESTION),
    ]
    called = await ask(protocol, url, *history, model="caller", tools=(tool,), max_tokens=24, temperature=0)
    unaided = await ask(protocol, url, *history, model="smol", max_tokens=16)
    assert called.error is None and unaided.error is None and unaided.text
    assert [(call.name, call.input) for call in called.calls] == [("weather", {"city": "Paris"})], called


@pytest.mark.parametrize("provider_id", ["ollama", "anthropic", "openai"])
def test_stop_ends_the_generation(api, ollama, provider_id):
    conversation = api.new_conversation()
    turn = api.start_turn(conversation, provider=provider_id, model="endless:latest")
    turn.until("text")
    # The model has one slot, so another request gets its turn only when this one has ended.
    with pytest.raises(httpx2.ReadTimeout):
        ollama.one_token("endless", timeout=1.5)
    api.ok("POST", f"/conversations/{conversation}/stop")
    assert turn.finish().meta["outcome"] == "stopped" and turn.text
    assert ollama.one_token("endless", timeout=5)["done"]


async def test_a_prompt_that_it_would_cut_is_read_whole(ollama):
    prompt = "word " * 600
    assert ollama.one_token("narrow", prompt)["prompt_eval_count"] <= 256
    heard = await ask("ollama", ollama.origin, user(prompt), model="narrow", max_tokens=1)
    assert heard.usage.input_tokens > 600 and ollama.window("narrow") == 1024


async def test_the_window_grows_to_leave_room_for_the_answer(ollama):
    heard = await ask("ollama", ollama.origin, user(QUESTION), model="smol", max_tokens=5000)
    assert "Paris" in heard.text and ollama.window("smol") == 8192


@pytest.mark.parametrize("known", [8192, None])
async def test_a_prompt_that_no_window_holds_is_an_error(ollama, known):
    heard = await ask(
        "ollama", ollama.origin, user("word " * 10_000), model="smol", facts=ModelFacts(context_window=known)
    )
    assert (heard.text, heard.error[:2]) == ("", ("rejected", "context_overflow"))
