"""Accounts, access rules and secrets."""
