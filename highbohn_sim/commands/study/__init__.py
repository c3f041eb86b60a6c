"""Several analyses in one report.

With no file: tournament, balance and seats. Options given here override the file's.
"""
