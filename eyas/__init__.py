"""What EYAS knows: types, rules, wire formats and SQL."""

__version__ = "0.1.0"
