"""The board: stages, the order of cards, and who shares them."""
