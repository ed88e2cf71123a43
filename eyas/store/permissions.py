"""Approvals, standing rules and the autonomy ladder."""

from eyas.gate.permissions import Approval, ApprovalStatus, Ladder, Permissions, Rule
from eyas.record import timestamp
from eyas.store import settings
from eyas.store.rows import Table
from eyas.store.storage import Db

_approvals = Table("approvals", Approval, json=("input",))
_rules = Table("rules", Rule)


def load(db: Db) -> Permissions:
    still_open = "WHERE expires_at > ? AND used_at IS NULL"
    return Permissions(
        {approval.id: approval for approval in _approvals.select(db, still_open, (timestamp(),))},
        {rule.id: rule for rule in _rules.select(db, "ORDER BY id")},
        settings.get(db, "autonomy", Ladder) or Ladder(),
    )


def save(db: Db, old: Permissions, new: Permissions) -> None:
    for approval in new.approvals.values():
        if approval is not old.approvals.get(approval.id):
            _approvals.put(db, approval)
    _rules.mirror(db, old.rules, new.rules)
    if new.ladder != old.ladder:
        settings.put(db, "autonomy", new.ladder)


def approval(db: Db, approval_id: str) -> Approval | None:
    return _approvals.first(db, "WHERE id = ?", (approval_id,))


def approvals(
    db: Db, user_id: str | None, conversation_id: str | None, status: ApprovalStatus | None, limit: int
) -> list[Approval]:
    """Those that wait come first, so that the limit never hides one behind decided ones.

    A conversation's include those of the conversations below it.
    """
    below = """conversation_id IN (
        WITH RECURSIVE below (id) AS (
            SELECT ? UNION ALL SELECT conversations.id FROM conversations JOIN below ON parent_id = below.id
        ) SELECT id FROM below)"""
    # A conversation has fewer than a user, so the plus leaves the choice to its index.
    given = {"+user_id = ?" if conversation_id else "user_id = ?": user_id, below: conversation_id}
    conditions = {sql: value for sql, value in given.items() if value is not None}
    now, waits = timestamp(), "status = 'pending' AND used_at IS NULL AND expires_at > ?1"
    if status:
        lapsed = "status IN ('pending', 'approved') AND used_at IS NULL AND expires_at <= ?1"
        conditions[f"iif({lapsed}, 'expired', status) = ?"] = status

    def newest(index: str, state: str, most: int) -> list[Approval]:
        clause = f"{index} WHERE {' AND '.join([state, *conditions])} ORDER BY id DESC LIMIT ?"
        return _approvals.select(db, clause, (now, *conditions.values(), most))

    waiting = newest("INDEXED BY unused_approvals", waits, limit)
    others = [] if status == "pending" else newest("", f"NOT ({waits})", limit - len(waiting))
    return [one.at(now) for one in waiting + others]
