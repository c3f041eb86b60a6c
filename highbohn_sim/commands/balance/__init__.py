"""What each building is worth, and whether it is fair.

It plays until every card is decided. Each game is copied many times over.
"""
