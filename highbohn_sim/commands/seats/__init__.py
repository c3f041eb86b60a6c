"""Are the seats fair, and if not, why?

Splits each seat's edge into extra turns, first pick of the buildings and the rest. The same deals
(--games, 40,000) are played in up to four ways, by balanced unless told otherwise.
"""
