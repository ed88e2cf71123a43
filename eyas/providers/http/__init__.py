"""Outgoing HTTP for providers."""
