"""Where an agent may work, and where it may never look."""
