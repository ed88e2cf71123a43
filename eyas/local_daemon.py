"""This home's running daemon, as a command reaches it: over loopback, and as the owner."""

from typing import Any

import httpx2

from eyas.errors import Refusal, StartError
from eyas.home import Home

TIMEOUT = 10.0


class NoAnswer(StartError):
    pass


class LocalDaemon:
    def __init__(self, home: Home) -> None:
        self.file = home.read_daemon_file()

    @classmethod
    def of(cls, home: Home) -> "LocalDaemon | None":
        """A crash leaves the daemon's file behind, but not its lock."""
        return cls(home) if home.daemon_file.exists() and home.is_claimed() else None

    def call(self, method: str, path: str, body: object = None) -> Any:
        """Raises the daemon's Refusal."""
        url, headers = f"{self.file.url}/api/v1{path}", {"authorization": f"Bearer {self.file.token}"}
        try:
            response = httpx2.request(
                method, url, json=body, headers=headers, timeout=TIMEOUT, trust_env=False, verify=False
            )
            answer = response.json()
        except (httpx2.HTTPError, ValueError):
            raise NoAnswer(f"The daemon (process {self.file.pid}) does not answer at {self.file.url}.") from None
        if response.status_code == 401 and self.file.setup_link:
            raise self.file.no_owner()
        if not response.is_success:
            raise Refusal(response.status_code, answer["code"], answer["message"])
        return answer
