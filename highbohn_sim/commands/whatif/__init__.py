"""What a rule change does.

The rules given by --rules and --set are played against the printed ones, on the same deals.
"""
