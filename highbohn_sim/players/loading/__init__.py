"""Finding a strategy, compiling its hooks and checking them."""
