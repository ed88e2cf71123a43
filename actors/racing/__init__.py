"""God Mode: a race as the backend of a turn."""
