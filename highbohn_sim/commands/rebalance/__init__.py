"""The fewest and smallest edits that make every card fair and even out the seats.

The edition is confirmed on fresh deals, and saved as a rules file. --games is the most that any one
measurement plays.
"""
