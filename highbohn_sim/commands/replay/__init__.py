"""One game of a simulate run, move by move."""
