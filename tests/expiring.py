from eyas.config import Retention
from eyas.store import retention


def delete_expired(db):
    """One batch of each table, by the default settings."""
    for expiry in retention.EXPIRING:
        cutoff = expiry.cutoff(Retention())
        retention.delete(db, expiry, cutoff, retention.expired(db, expiry, cutoff, 0))
