"""The sessions of coding CLIs. Only `table` is imported before a CLI is used."""
