"""Teach a learned player these rules.

Without --against, it plays against balanced and against itself.
"""
