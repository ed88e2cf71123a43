"""Agents and projects."""
