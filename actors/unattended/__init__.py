"""Background runs: turns that nobody watches, which go on by themselves."""
