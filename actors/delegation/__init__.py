"""Child runs: conversations that work for a turn, under it in the tree."""
