"""The Model Context Protocol: using other programs' tools, and offering EYAS's own."""
