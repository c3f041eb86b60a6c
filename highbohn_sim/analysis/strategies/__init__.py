"""The commands that measure, explain and improve strategies."""
