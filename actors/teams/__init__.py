"""Teams: proposing one, running it under a turn, and showing it."""
