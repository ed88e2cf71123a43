"""What is measured: EYAS's routes and the model alone. Each makes requests for a prompt."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil

from tests.bench.load import Post, SocketCommand
from tests.fakes.streams import PROVIDER_IDS
from tests.harness import FAKE_KEY, clean_environment, eventually

# So that masking runs, as it does for a provider on the internet.
AS_IF_HOSTED = "privacy.loopbackIsLocal: false"


class Subject:
    def __init__(self, name, url, pid, exchange):
        self.name, self.url, self.exchange = name, url, exchange
        self._process = psutil.Process(pid)

    def _family(self):
        return [self._process, *self._process.children(recursive=True)]

    def cpu_seconds(self):
        return sum(sum(process.cpu_times()[:2]) for process in self._family())

    def mebibytes(self):
        return sum(process.memory_info().rss for process in self._family()) / 2**20


def chat_request(prompt):
    return {"model": "bench", "stream": True, "messages": [{"role": "user", "content": prompt}]}


@contextmanager
def started(command, folder, environment, **options):
    environment = clean_environment(folder, **environment)
    with subprocess.Popen(command, env=environment, cwd=folder, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def model(folder):
    with started([sys.executable, "-m", "tests.bench.model"], folder, {}, stdout=subprocess.PIPE) as process:
        url = process.stdout.readline().strip()
        yield Subject("model alone", url, process.pid, lambda text: Post(f"{url}/chat/v1", chat_request(text), {}))


def connect(daemon, model_url, protocol="chat"):
    path = f"/model/providers/{PROVIDER_IDS[protocol]}"
    daemon.api.ok("PATCH", path, {"enabled": True, "baseUrl": f"{model_url}/{protocol}/v1", "apiKey": FAKE_KEY})
    daemon.api.ok("POST", f"{path}/models/refresh")
    return {"providerId": PROVIDER_IDS[protocol], "modelId": "bench"}


def stored(daemon, pinned, conversation=None):
    """The first turn of a conversation, whose making is not counted, unless one is given."""

    def exchange(prompt):
        path = f"/api/v1/conversations/{conversation or daemon.api.new_conversation(**pinned)}/messages"
        return Post(daemon.url + path, {"content": prompt}, {"authorization": f"Bearer {daemon.token}"})

    return Subject("EYAS SSE", daemon.url, daemon.process.pid, exchange)


def over_websocket(daemon, pinned):
    def exchange(prompt):
        conversation = daemon.api.new_conversation(**pinned)
        command = {"type": "send", "conversationId": conversation, "message": {"content": prompt}}
        return SocketCommand(command, daemon.token)

    return Subject("EYAS websocket", daemon.url, daemon.process.pid, exchange)


def raw(daemon, pinned):
    def exchange(prompt):
        body = chat_request(prompt) | {"provider": pinned["providerId"]}
        return Post(f"{daemon.url}/api/v1/model/stream", body, {"authorization": f"Bearer {daemon.token}"})

    return Subject("EYAS raw", daemon.url, daemon.process.pid, exchange)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def seconds_to_answer(port, path, since):
    def answers():
        try:
            with socket.create_connection(("127.0.0.1", port)) as connection:
                connection.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
                return connection.recv(64).startswith(b"HTTP/1.1 200")
        except ConnectionError:
            return False

    eventually(answers, timeout=180)
    return time.perf_counter() - since


def start_seconds(daemon):
    """Of one that has run before, and is stopped."""
    since = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with started([*daemon.command, "serve"], daemon.folder, daemon.environment, **quiet) as process:
        seconds = seconds_to_answer(int(daemon.environment["EYAS_PORT"]), "/api/v1/health", since)
        process.terminate()
        process.wait()
    return seconds
