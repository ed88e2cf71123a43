"""Generates the model catalog. See docs/catalog.md."""
