"""Search sources: folders that are indexed, and searched within a conversation's pins."""
