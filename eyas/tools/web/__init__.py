"""The tools that read and search the web."""
