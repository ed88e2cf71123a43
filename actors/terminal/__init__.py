"""The OpenCode terminal of a conversation."""
