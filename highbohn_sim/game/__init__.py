"""The game: its rules as data, the engine that plays them, positions, and events in words."""
