"""Search for better parameters.

Without --against, it plays against a pool of itself and its earlier champions.
"""
