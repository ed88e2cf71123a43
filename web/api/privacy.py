"""The privacy policy and its audit trail."""

from typing import Annotated

import trio
from msgspec import Meta

from actors.context import Context
from eyas.privacy.audit import AuditEntry
from eyas.privacy.mask import Placeholders
from eyas.privacy.policy import Action, Policy, checked
from eyas.privacy.scan import scan
from eyas.privacy.scanner import Scanner
from eyas.record import Record
from eyas.store import books
from web.routes import Area

area = Area()


class Sample(Record, frozen=True):
    text: Annotated[str, Meta(max_length=50_000)]


class Found(Record, frozen=True):
    type: str
    action: Action


class Preview(Record, frozen=True):
    masked: str
    findings: list[Found]


class AuditQuery(Record, frozen=True):
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100
    before: str | None = None


class AuditPage(Record, frozen=True):
    entries: list[AuditEntry]


@area.route("GET", "/privacy/policy", "admin")
async def get_policy(context: Context) -> Policy:
    """What is masked, blocked or warned of on its way to a remote model."""
    return context.privacy.value.policy


@area.route("PUT", "/privacy/policy", "admin")
async def set_policy(context: Context, body: Policy) -> Policy:
    """Replace the policy. What is left out returns to its default."""
    return (await context.privacy.change(lambda _: Scanner(checked(body)))).policy


@area.route("POST", "/privacy/preview", "admin")
async def preview(context: Context, body: Sample) -> Preview:
    """A text as a remote model would get it. Nothing is stored."""
    findings = await trio.to_thread.run_sync(scan, body.text, context.privacy.value.policy)
    return Preview(Placeholders().apply(body.text, findings), [Found(one.type, one.action) for one in findings])


@area.route("GET", "/privacy/audit", "admin")
async def get_audit(context: Context, query: AuditQuery) -> AuditPage:
    """What was refused, masked or warned of, the newest first, or from `before` an entry's id."""
    await context.ledger.saved()
    return AuditPage(await context.store.read(lambda db: books.audit_page(db, query.before, query.limit)))
