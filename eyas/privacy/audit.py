"""The audit trail's entries. They name types and counts, never values."""

from collections.abc import Mapping
from typing import Literal

from eyas.providers.models import ModelRef
from eyas.record import Record, new_id, timestamp
from eyas.routing.calls import Origin

AuditEvent = Literal["privacy.inbound_refused", "privacy.inbound_masked", "privacy.masked", "privacy.warned"]


class AuditEntry(Record, frozen=True):
    id: str
    at: str
    event: AuditEvent
    user_id: str
    conversation_id: str | None
    provider: str
    model: str
    types: dict[str, int]


def audit_entry(event: AuditEvent, origin: Origin, model: ModelRef, types: Mapping[str, int]) -> AuditEntry:
    who = (origin.user_id, origin.conversation_id)
    return AuditEntry(new_id(), timestamp(), event, *who, model.provider_id, model.model_id, dict(types))
