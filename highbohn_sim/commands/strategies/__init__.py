"""List, start and check strategies."""
