"""What each building is worth.

Every game is copied many times over, so a few thousand --games go a long way.
"""
