"""Search sources: their indexing jobs, and the tools that search them."""
