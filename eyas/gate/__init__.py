"""The one gate that every tool call passes, and what it goes by."""
