"""Make a position's moves and show the table.

An illegal move is refused with the rule against it.
"""
