"""Memory: the notes that EYAS keeps for each user, and how they are found, shown and captured."""
