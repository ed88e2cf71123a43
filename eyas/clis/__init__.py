"""Coding CLIs as providers: what each one is, needs and says. Plain functions."""
