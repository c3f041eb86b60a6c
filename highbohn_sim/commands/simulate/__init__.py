"""Win shares, scores, seats and buildings at one table.

The last strategy fills the remaining seats. With none, a mixed table plays 200,000 games.
"""
