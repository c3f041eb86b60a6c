"""Who beats whom.

With no strategies named, all the built-in heuristics play.
"""
