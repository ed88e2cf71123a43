"""Personal data: what counts as such, where a text holds it, and what a remote model gets instead."""
