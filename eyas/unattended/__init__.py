"""Background runs and routines: their records and rules."""
