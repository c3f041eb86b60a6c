"""Measurements of speed, memory and strength, which are too slow or too noisy for tests."""
