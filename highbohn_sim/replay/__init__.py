"""Replays: one game of a run played again, as events and as a story."""
