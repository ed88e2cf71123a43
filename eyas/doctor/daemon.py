"""A real daemon that lives on a stage, and knows nothing of the user's own but one CLI's program."""

import json
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx2

import eyas
from eyas.clis.profile import Binary
from eyas.doctor.clis import profiles
from eyas.doctor.stage import Stage
from eyas.isolation.environment import allowed_environment
from eyas.isolation.running import running

# For all the turns of one CLI.
TIMEOUT = 300.0
# A spare would only be one more start to wait for.
_CONFIG = "model.cli.spareMemoryMb: 0\n"


class Inconclusive(Exception):
    """The traps were not reached, so nothing is known of them."""


class Daemon:
    def __init__(self, client: httpx2.Client) -> None:
        self._client = client

    def call(self, method: str, path: str, **body: object) -> Any:
        return self._request(method, path, body).json()

    def turn(self, folder: Path, message: str) -> dict[str, Any]:
        """The last frame of a new conversation's first turn."""
        conversation = self.call("POST", "/conversations", workingDirectories=[str(folder)])
        stream = self._request("POST", f"/conversations/{conversation['id']}/messages", {"content": message})
        frames = [json.loads(line[5:]) for line in stream.content.split(b"\n") if line.startswith(b"data:")]
        if not frames or frames[-1]["type"] != "done":
            raise Inconclusive("The turn broke off.")
        return dict(frames[-1])

    def _request(self, method: str, path: str, body: dict[str, object]) -> httpx2.Response:
        try:
            response = self._client.request(method, path, json=body)
        except httpx2.HTTPError as error:
            raise Inconclusive(f"The throwaway daemon ended, or took over {TIMEOUT:.0f} s: {error}") from None
        if not response.is_success:
            raise Inconclusive(response.json().get("message", response.text))
        return response


@contextmanager
def throwaway_daemon(stage: Stage, binary: Binary) -> Iterator[Daemon]:
    home, log_file = stage.eyas, stage.root / "daemon.log"
    home.config_file.parent.mkdir(parents=True)
    home.config_file.write_text(_CONFIG)
    absent = str(stage.root / "absent")
    environment = {
        **allowed_environment(),
        **stage.environment(),
        **{one.override_variable: binary.path if one.id == stage.provider_id else absent for one in profiles()},
        # With another HOME, Python would not find a `pip install --user`.
        "PYTHONPATH": ":".join(dict.fromkeys([str(Path(eyas.__file__).parent.parent), *filter(None, sys.path)])),
        "EYAS_HOME": str(home.root),
        "EYAS_PORT": "0",
        "EYAS_SETUP_USERNAME": "doctor",
        "EYAS_SETUP_PASSWORD": secrets.token_urlsafe(),
        "EYAS_EMBEDDED_MODEL": f"{absent}.gguf",
        "EYAS_EMBEDDING_MODEL": "none",
    }
    command = [sys.executable, "-P", "-m", "eyas", "serve"]
    with log_file.open("wb") as log, running(command, environment, stage.root, TIMEOUT, log) as process:
        assert process.stdout
        if not process.stdout.readline():
            raise Inconclusive(
                f"The throwaway daemon did not start: {log_file.read_text(errors='replace')[-300:].strip()}"
            )
        url, headers = (found := home.read_daemon_file()).url, {"authorization": f"Bearer {found.token}"}
        with httpx2.Client(base_url=f"{url}/api/v1", headers=headers, timeout=TIMEOUT, trust_env=False) as client:
            yield Daemon(client)
