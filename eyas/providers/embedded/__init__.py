"""The built-in model: choosing, fetching, converting and serving it."""
