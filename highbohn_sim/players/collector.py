"""Buys many cheap buildings at the first chance, for the bonus."""

EXTENDS = "balanced"
PLAN = {"building": (1.5, 3), "patience": (0, 0.2), "coin": (0.2, 0.8), "thrift": (0, 0.3)}
