"""The OpenCode terminal: how it is started, and what is kept of its output."""
