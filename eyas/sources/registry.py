"""All sources by their ids, as one immutable value. A change makes a new one."""

from collections.abc import Mapping

from msgspec.structs import replace

from eyas.errors import Refusal, invalid, not_found
from eyas.record import timestamp
from eyas.sources.records import Source


def find(sources: Mapping[str, Source], source_id: str) -> Source:
    if source_id not in sources:
        raise not_found("source")
    return sources[source_id]


def with_source(known: Mapping[str, Source], source: Source) -> Mapping[str, Source]:
    """A model tells sources apart by their names."""
    if not source.label:
        raise invalid("label", "A source needs a label.")
    if any(other.id != source.id and other.name.casefold() == source.name.casefold() for other in known.values()):
        raise Refusal(409, "source_exists", f"There is a source named {source.name} already.", name=source.name)
    return {**known, source.id: source}


def with_counts(known: Mapping[str, Source], source_id: str, files: int, skipped: int) -> Mapping[str, Source]:
    if source_id not in known:
        return known
    return {**known, source_id: replace(known[source_id], indexed_at=timestamp(), files=files, skipped=skipped)}
