"""Which few edits make the cards and the seats fair?

The edition is confirmed on fresh deals, and saved as a rules file. --games is the most that any one
measurement plays.
"""
