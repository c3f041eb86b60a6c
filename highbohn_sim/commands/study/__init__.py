"""Several analyses in one report.

With no file: a tournament and a balance analysis. Options given here override the file's.
"""
