"""Where does a strategy lose its thalers?

Hands each kind of decision alone to a judge, on the same deals, and then finds the costly habits,
with examples. --games counts the games with each kind handed over (12,000, or fewer if slow).
"""
