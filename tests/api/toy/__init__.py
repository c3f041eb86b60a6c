"""How long a game lasts.

It is counted in turns, times --scale.
"""
