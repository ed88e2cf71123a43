"""Keeping child processes in bounds."""
