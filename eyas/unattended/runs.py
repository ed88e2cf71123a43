"""A background run, and what follows from how its latest turn has ended."""

from collections.abc import Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from eyas.conversations.outcome import TurnError, TurnMeta
from eyas.conversations.records import TurnRequest
from eyas.gate.permissions import Approval
from eyas.record import Record, timestamp
from eyas.unattended.terms import OPEN, RunKind, RunState, RunStatus, Terms

# Seconds before each further attempt. A turn has by then made its own quick ones.
BACK_OFF = (30, 120, 600, 1800)
MOST_RESUMES = 3
# Runs in a row that models may start, each from the one before.
MOST_HOPS = 10


class Run(Record, frozen=True, kw_only=True):
    id: str
    kind: RunKind
    # Whose folders, approvals and books it has.
    user_id: str
    # None for a routine's run that never began.
    conversation_id: str | None = None
    routine_id: str | None = None
    stage_id: str | None = None
    origin_id: str
    # Of runs with one key, only the first is started.
    key: str | None = None
    task: str
    # A person wrote the task.
    is_typed: bool = False
    request: TurnRequest
    state: RunState = "queued"
    code: str | None = None
    turn_id: str | None = None
    retries: int = 0
    resumes: int = 0
    retry_at: str | None = None
    created_at: str = field(default_factory=timestamp)
    ended_at: str | None = None

    @property
    def terms(self) -> Terms:
        assert self.request.run is not None
        return self.request.run

    @property
    def status(self) -> RunStatus:
        return RunStatus(self.id, self.kind, self.terms.agent_id, self.state, self.code, self.retry_at)

    def to(self, state: RunState, code: str | None = None) -> "Run":
        return replace(self, state=state, code=code, retry_at=None, ended_at=None if state in OPEN else timestamp())


def new_run(kind: RunKind, user_id: str, conversation_id: str | None, task: str, terms: Terms) -> Run:
    return Run(
        id=terms.run_id,
        kind=kind,
        user_id=user_id,
        conversation_id=conversation_id,
        origin_id=terms.origin_id,
        task=task,
        request=TurnRequest(attended=False, user_id=user_id, run=terms),
    )


class Step(Struct, frozen=True):
    """The run as it is to be. One that is to be running gets a new turn."""

    run: Run
    # The approved call with which that turn begins.
    approval_id: str | None = None
    # When to look at it again, if nothing has happened by then.
    wake_at: str | None = None


def after_turn(run: Run, meta: TurnMeta, approvals: Sequence[Approval], now: str, *, is_last: bool) -> Step:
    """`approvals` are those of that turn, and `is_last` says that nobody has written since."""
    match meta.outcome:
        case "waiting_approval":
            return _parked(run, [one.at(now) for one in approvals if one.used_at is None])
        case "completed":
            return Step(run.to("completed"))
        case "stopped":
            return Step(run.to("stopped"))
        case "interrupted" | "failed" if not is_last:
            return Step(run.to("stopped", "run_overtaken"))
        case "interrupted" if run.resumes >= MOST_RESUMES:
            return Step(run.to("failed", "run_crash_loop"))
        case "interrupted":
            return Step(replace(run.to("running"), resumes=run.resumes + 1))
        case "failed" if meta.error:
            return _failed(run, meta.error, now)
    return Step(run.to("failed", "run_unfinished"))


def is_passing(error: TurnError) -> bool:
    if error.kind == "rate_limit":
        return error.code == "rate_limited"
    if error.kind == "network":
        return error.code != "tls_failed"
    return error.kind in ("overloaded", "timeout", "incomplete") or error.code in ("cli_restart", "store_unavailable")


def _parked(run: Run, approvals: Sequence[Approval]) -> Step:
    if given := next((one for one in approvals if one.status == "approved"), None):
        return Step(run.to("running"), given.id)
    if ends := [one.expires_at for one in approvals if one.status == "pending"]:
        return Step(replace(run.to("waiting_approval"), resumes=0), wake_at=min(ends))
    was_rejected = any(one.status == "rejected" for one in approvals)
    return Step(run.to("stopped", "run_rejected" if was_rejected else "run_lapsed"))


def _failed(run: Run, error: TurnError, now: str) -> Step:
    if run.retry_at is not None:
        if run.retry_at > now:
            return Step(run, wake_at=run.retry_at)
        return Step(replace(run.to("running"), retries=run.retries + 1))
    if not is_passing(error):
        return Step(run.to("failed", "run_failed"))
    if run.retries >= len(BACK_OFF):
        return Step(run.to("failed", "run_gave_up"))
    retry_at = timestamp(BACK_OFF[run.retries])
    return Step(replace(run.to("retrying"), retry_at=retry_at), wake_at=retry_at)
