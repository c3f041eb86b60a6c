"""The game itself. It knows kinds of ability, but no card and no strategy by name."""
