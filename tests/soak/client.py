"""A client in one conversation. It comes back after every fault, and notes all that it is told."""

import time
from contextlib import closing, suppress
from dataclasses import dataclass, field

from tests.soak.links import BROKEN, Refused, SseLink, accepted
from tests.soak.model import Plan

PATIENCE = 90


class GaveUp(Exception):
    """With the invariant and the detail."""


@dataclass
class Watched:
    """What one client saw of one turn."""

    content: str | None = None
    steers: bool = False
    plan: Plan | None = None
    link: object = None
    event_id: str | None = None
    text: str = ""
    endings: list = field(default_factory=list)
    # The daemon's, before the connection that told the ending was made.
    deaths: int = 0

    @property
    def outcome(self):
        return self.endings[0]["turnMeta"]["outcome"]

    def hear(self, event_id, frames):
        self.event_id = event_id or self.event_id
        for frame in frames:
            match frame["type"]:
                case "reset":
                    self.text = ""
                case "text":
                    self.text += frame["text"]
                case "done":
                    self.endings.append(frame)


class Client:
    def __init__(self, stage, api, provider=None, **fields):
        self.stage, self.api, self.provider = stage, api, provider
        self.turns, self.approved = [], set()
        model = {"providerId": provider, "modelId": f"{provider}-default"} if provider else {}
        fields = {"workingDirectories": [str(stage.project)], **model, **fields}
        self.id = self.ask("POST", "/conversations", fields)["id"]
        self.path = f"/conversations/{self.id}"

    def persist(self, attempt, what):
        """Its first result that is not None. A 503 asks for another try, and any other refusal stands."""
        deadline, last = time.monotonic() + PATIENCE, None
        while time.monotonic() < deadline:
            try:
                if (result := attempt()) is not None:
                    return result
            except Refused as refusal:
                if (last := refusal).status != 503:
                    raise
            except BROKEN as error:
                last = error
            time.sleep(0.1)
        raise GaveUp("no ending", f"waited {PATIENCE} s for {what}: {last!r}")

    def ask(self, method, path, body=None):
        return self.persist(lambda: accepted(self.api.request(method, path, json=body)).json(), f"{method} {path}")

    def ask_once(self, method, path, body=None):
        """For what can be done only once: a conflict means that an earlier try got through."""
        try:
            self.ask(method, path, body)
        except Refused as refusal:
            if refusal.status != 409:
                raise

    def send(self, content, plan=None, by=SseLink, steers=False, misses_acknowledgement=False):
        """An acknowledged message is never sent again, since that would hide its loss."""
        message = {"content": content, "steer": steers, "idempotencyKey": self.stage.name("key")}
        turn = Watched(content, steers, plan, deaths=self.stage.deaths)
        if misses_acknowledgement:
            self.persist(lambda: by.send(self.api, self.id, message), content).close()
        turn.link = self.persist(lambda: by.send(self.api, self.id, message), content)
        self.turns.append(turn)
        return turn

    def resume(self):
        """Once, as it has no key."""
        with suppress(Refused, *BROKEN):
            deaths = self.stage.deaths
            turn = Watched(link=SseLink(self.api, "POST", f"{self.path}/resume"), deaths=deaths)
            self.turns.append(turn)
            self.follow(turn)
            self.stage.work["resumes"] += 1

    def follow(self, turn, by=SseLink):
        deadline = time.monotonic() + PATIENCE

        def attempt():
            if turn.link is None:
                if not (event_id := turn.event_id or self._start_of(turn)):
                    return None
                turn.deaths = self.stage.deaths
                turn.link = by.watch(self.api, self.id, event_id)
            link, turn.link = turn.link, None
            with closing(link), suppress(*BROKEN):
                self._read(link, turn, deadline)
            return turn.endings or None

        self.persist(attempt, f"the end of a turn in {self.id}")
        return turn

    def _read(self, link, turn, deadline):
        for event_id, frames in link:
            if time.monotonic() > deadline or (frames and self.stage.mishaps.strikes("drop a client")):
                return
            turn.hear(event_id, frames)
            if not turn.endings:
                time.sleep(self.stage.mishaps.strikes("stall a client") or 0)

    def _start_of(self, turn):
        """An event id. None while the turn is queued, since its reply is not shown then."""
        messages = self.ask("GET", self.path)["messages"]
        if turn.content is None:
            return f"{messages[-1]['id']}.reset"
        if not (asked := {one["id"] for one in messages if one["content"] == turn.content}):
            raise GaveUp("message lost", f"{turn.content!r} was acknowledged, and is not shown in {self.id}")
        return next((f"{one['id']}.reset" for one in messages if one["parentId"] in asked), None)

    def wait_until_idle(self):
        self.persist(
            lambda: self.ask("GET", f"{self.path}?limit=1")["status"] != "working" or None, f"{self.id} to rest"
        )

    def decide(self, approves):
        """No effect is approved twice, so none may run twice."""
        self.wait_until_idle()
        for approval in self.ask("GET", f"/autonomy/approvals?conversationId={self.id}&status=pending")["approvals"]:
            command, path = approval["input"].get("command", ""), f"/autonomy/approvals/{approval['id']}"
            effect = command.split()[1] if command.startswith("./guarded") else None
            verdict = "approve" if approves and effect and effect not in self.approved else "reject"
            self.approved |= {effect} if verdict == "approve" else set()
            self.stage.work[f"calls to {verdict}"] += 1
            self.ask_once("POST", f"{path}/{verdict}", {"continue": True})
            self.wait_until_idle()

    def hang_up(self):
        for turn in self.turns:
            if turn.link is not None:
                turn.link.close()
                turn.link = None
