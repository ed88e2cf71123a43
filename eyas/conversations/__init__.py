"""Conversations, their messages and the frames of a turn."""
