"""Who watches: the generic supervisor, the daemon's tree and the turn's rules."""
