"""Agrees to anything on its rivals' turns, so that the active player has to do the vetoing."""

EXTENDS = "blocker.py"


def accept(table, me, params, memory):
    return True
