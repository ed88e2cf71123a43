"""Runs the real daemon in a throwaway home, where it can find no key and no CLI of this machine's."""

import json
import os
import re
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

import httpx2
import psutil

ROOT = Path(__file__).parent.parent
OWNER = {"username": "owner", "password": "correct horse battery"}
FAKE_KEY = "made-up-key-0123456789"
TEST_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PATIENCE = 30
# As a daemon's settings: the fake provider then stands for a cloud.
FAKE_IS_REMOTE = "privacy.loopbackIsLocal: false"
COMMAND = (sys.executable, "-P", "-m", "eyas")

_KEPT = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "LANG")


def clean_environment(folder, **extra):
    """An extra that is None is left unset."""
    (folder / "home").mkdir(parents=True, exist_ok=True)
    (folder / "bin").mkdir(exist_ok=True)
    kept = {name: value for name, value in os.environ.items() if name in _KEPT or name.startswith("HF_")}
    kept.pop("HF_TOKEN", None)
    environment = {
        **kept,
        "HOME": str(folder / "home"),
        "PATH": str(folder / "bin"),
        "PYTHONPATH": str(ROOT),
        "HF_HOME": str(ROOT / ".cache" / "huggingface"),
        "EYAS_PORT": "0",
        "EYAS_SETUP_USERNAME": OWNER["username"],
        "EYAS_SETUP_PASSWORD": OWNER["password"],
        # So that no test downloads a model by accident.
        "EYAS_EMBEDDED_MODEL": str(folder / "absent.gguf"),
        "EYAS_EMBEDDING_MODEL": "none",
        **extra,
    }
    return {name: value for name, value in environment.items() if value is not None}


def eventually(check, timeout=PATIENCE):
    """The first truthy result. For states of another process, which no event announces."""
    deadline = time.monotonic() + timeout
    while not (result := check()):
        assert time.monotonic() < deadline, "the awaited state never came"
        time.sleep(0.01)
    return result


class Stream:
    """The frames of one SSE response, read on demand."""

    def __init__(self, response):
        if response.status_code != 200:
            raise AssertionError(f"{response.status_code}: {response.read().decode()}")
        self.response = response
        self.frames, self.ids = [], []
        self._events = self._parse()

    def _parse(self):
        pending = b""
        for data in self.response.iter_raw():
            *events, pending = (pending + data).split(b"\n\n")
            for event in events:
                if found := re.fullmatch(rb"id: (.+)\ndata: (.+)", event):
                    self.ids.append(found[1].decode())
                    self.frames.append(json.loads(found[2]))
                    yield self.frames[-1]

    def until(self, frame_type):
        return next(frame for frame in self._events if frame["type"] == frame_type)

    def until_text(self, text):
        while text not in self.text:
            self.until("text")

    def finish(self):
        for _ in self._events:
            pass
        assert [frame["type"] for frame in self.frames].count("done") == 1
        assert self.frames[-1]["type"] == "done"
        return self

    def close(self):
        self.response.close()

    def of(self, frame_type):
        return [frame for frame in self.frames if frame["type"] == frame_type]

    @property
    def text(self):
        return "".join(frame["text"] for frame in self.of("text"))

    @property
    def meta(self):
        return self.frames[-1]["turnMeta"]


class Api(httpx2.Client):
    def __init__(self, url, token=None):
        headers = {"authorization": f"Bearer {token}"} if token else {}
        super().__init__(base_url=f"{url}/api/v1", headers=headers, timeout=PATIENCE * 3, trust_env=False, verify=False)

    def ok(self, method, path, body=None, **options):
        response = self.request(method, path, json=body, **options)
        assert response.is_success, f"{response.status_code}: {response.text}"
        return response.json()

    def use(self, provider, provider_id="vllm", url=None):
        """Point a provider at a fake, and make its first model the default."""
        self.ok(
            "PATCH",
            f"/model/providers/{provider_id}",
            {"enabled": True, "baseUrl": url or provider.url, "apiKey": FAKE_KEY},
        )
        models = self.ok("POST", f"/model/providers/{provider_id}/models/refresh")["models"]
        self.ok("PUT", "/model/defaults", {"providerId": provider_id, "modelId": models[0]["id"]})

    def new_conversation(self, **fields):
        return self.ok("POST", "/conversations", fields)["id"]

    def conversation(self, conversation_id):
        return self.ok("GET", f"/conversations/{conversation_id}")

    def sse(self, method, path, body=None, **options):
        return Stream(self.send(self.build_request(method, path, json=body, **options), stream=True))

    def start_turn(self, conversation_id, content="hi", **fields):
        return self.sse("POST", f"/conversations/{conversation_id}/messages", {"content": content, **fields})

    def turn(self, conversation_id, content="hi", **fields):
        return self.start_turn(conversation_id, content, **fields).finish()

    def actors(self):
        """Every node of the tree, by path."""

        def flatten(node):
            return {node["path"]: node} | {p: n for child in node["children"] for p, n in flatten(child).items()}

        return flatten(self.ok("GET", "/admin/actors")["root"])


class Daemon:
    # A quicker way to start, where a test allows it.
    forker = None

    def __init__(self, folder, config=None, command=COMMAND, **environment):
        self.folder, self.command = folder, list(command)
        self.environment = clean_environment(folder, **environment)
        self.home = folder / "home" / ".eyas"
        self.log_file = folder / "daemon.log"
        self.process = self.api = None
        if config is not None:
            (self.home / "config").mkdir(parents=True, exist_ok=True)
            (self.home / "config" / "local.yaml").write_text(config)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        if self.process.poll() is None:
            assert self.stop() == 0, self.log

    def start(self, command=None, cwd=None):
        """A restart keeps the port, as a service's would."""
        with self.log_file.open("ab") as log:
            if self.forker and command is None and self.command == list(COMMAND):
                self.process = self.forker.start(self.environment, cwd or self.folder, log)
            else:
                self.process = subprocess.Popen(
                    command or [*self.command, "serve"],
                    env=self.environment,
                    cwd=cwd or self.folder,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    text=True,
                    start_new_session=True,
                )
        with self.process.stdout as output:
            link = next(filter(None, (re.search(r"(http://127[\d.]+:(\d+))\S*", line) for line in output)), None)
        assert link, self.log
        self.greeting = link.string
        self.link, self.url, self.environment["EYAS_PORT"] = link[0], link[1], link[2]
        self.token = json.loads((self.home / "data" / "daemon.json").read_text())["token"]
        self.api = Api(self.url, self.token)
        return self

    def stop(self, signal_number=signal.SIGTERM):
        self.process.send_signal(signal_number)
        return self.process.wait(PATIENCE)

    def kill(self):
        self.stop(signal.SIGKILL)

    def run(self, *arguments, input=None, **environment):
        """Another `eyas` command on this home."""
        return subprocess.run(
            [*self.command, *arguments],
            env=self.environment | environment,
            cwd=self.folder,
            input=input or "",
            capture_output=True,
            text=True,
            timeout=PATIENCE * 10,
        )

    @contextmanager
    def unread_request(self, method, path, body=None):
        """The owner's, whose client hangs up at the end of the block."""
        with closing(HTTPConnection(self.url.removeprefix("http://"))) as client:
            client.request(method, f"/api/v1{path}", json.dumps(body), {"authorization": f"Bearer {self.token}"})
            yield

    def login(self, username, password=OWNER["password"]):
        with Api(self.url) as anonymous:
            return Api(
                self.url, anonymous.ok("POST", "/auth/login", {"username": username, "password": password})["token"]
            )

    def add_user(self, username, role):
        self.api.ok("POST", "/users", {"username": username, "password": OWNER["password"], "role": role})
        return self.login(username)

    @contextmanager
    def database(self):
        with closing(sqlite3.connect(self.home / "data" / "sqlite" / "eyas.db", isolation_level=None)) as db:
            yield db

    @contextmanager
    def without_room(self):
        """No file can grow meanwhile, as on a full disk."""
        process = psutil.Process(self.process.pid)
        unlimited = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, (1, unlimited[1]))
        yield
        process.rlimit(psutil.RLIMIT_FSIZE, unlimited)

    def query(self, sql, *parameters):
        with self.database() as db:
            return db.execute(sql, parameters).fetchall()

    def assert_nothing_crashed(self):
        assert '"actor_crashed"' not in self.log and '"request_failed"' not in self.log, self.log

    @property
    def log(self):
        return self.log_file.read_text()
