"""For every table, either when its rows expire or why they do not."""

from collections.abc import Sequence

from msgspec import Struct

from eyas.config import Retention
from eyas.record import timestamp
from eyas.store.storage import Db


class Expiry(Struct, frozen=True):
    table: str
    # True of an expired row. `:cutoff` is the oldest moment that is kept.
    condition: str
    # The field of `Retention` that says how long, or None for a row that is of no use once the condition holds.
    setting: str | None = None
    batch: int = 500

    def cutoff(self, retention: Retention) -> str | None:
        """None where the rows are kept for good."""
        if self.setting is None:
            return timestamp()
        days = getattr(retention, self.setting)
        return timestamp(-days * 86_400) if days else None


EXPIRING = (
    Expiry("credentials", "expires_at < :cutoff"),
    Expiry("calls", "at < :cutoff", "trace_days"),
    Expiry("audit", "at < :cutoff", "audit_days"),
    Expiry("gate_events", "at < :cutoff", "audit_days"),
    Expiry("approvals", "expires_at < :cutoff", "approval_days"),
    Expiry("crash_reports", "at < :cutoff", "crash_report_days"),
    # A card's or a routine's last run says how it stands, and a chain's limits count its ended runs while one is open.
    Expiry(
        "runs",
        """ended_at < :cutoff
            AND (conversation_id IS NULL OR EXISTS (
                SELECT 1 FROM runs later
                WHERE later.conversation_id = runs.conversation_id AND later.rowid > runs.rowid
            ) OR EXISTS (
                SELECT 1 FROM runs later
                WHERE later.routine_id = runs.routine_id AND later.rowid > runs.rowid
                    AND later.conversation_id IS NOT NULL))
            AND NOT EXISTS (SELECT 1 FROM runs kin WHERE kin.origin_id = runs.origin_id AND kin.ended_at IS NULL)""",
        "run_days",
    ),
    Expiry("file_copies", "created_at < :cutoff", "file_copy_days", batch=10),
    Expiry("compositions", "at < :cutoff", "context_days", batch=200),
    Expiry(
        "section_texts",
        """NOT EXISTS (
            SELECT 1 FROM compositions
            WHERE compositions.conversation_id = section_texts.conversation_id AND instr(sections, digest))""",
        batch=50,
    ),
)

KEPT = {
    "People wrote or set it, and only they delete it, but for the conversations of routines": (
        "activities agents attachments conversations design_markup designs history mcp_servers messages notes"
        " project_types projects providers routines rules search_sources secrets settings users"
    ),
    "It belongs to a conversation, a note or a server, and goes with that": (
        "compactions file_edits home_threads index_numbers mcp_oauth message_terms note_terms note_vectors"
        " placeholders races send_keys team_entries unindexed"
    ),
    "Without it, a second import would add everything again": "imported",
    "The budget and the plots need it, and it grows by the day, not by the call": "usage_days",
}


def expired(db: Db, expiry: Expiry, cutoff: str, after: int) -> list[int]:
    """The next batch. Looking for it may take a while, so that is for a reader."""
    sql = f"SELECT rowid FROM {expiry.table} WHERE rowid > :after AND ({expiry.condition}) ORDER BY rowid LIMIT :batch"
    return [row for (row,) in db.execute(sql, {"after": after, "cutoff": cutoff, "batch": expiry.batch})]


def delete(db: Db, expiry: Expiry, cutoff: str, rows: Sequence[int]) -> None:
    """A row may have come into use again since it was found."""
    sql = f"DELETE FROM {expiry.table} WHERE rowid = :row AND ({expiry.condition})"
    db.executemany(sql, [{"row": row, "cutoff": cutoff} for row in rows])
