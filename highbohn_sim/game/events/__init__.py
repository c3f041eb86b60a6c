"""What happens in a game, as the events of docs/events.md and as sentences."""
