"""Teams: the proposal, the order of its work, and its memory."""
