"""The data import: its job, and how what it reads enters the store."""
