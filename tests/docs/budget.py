"""Keeps the examples quick. As a program, this is `highbohn` on the same budget."""

import os
import sys

import pytest

from highbohn_sim import cli
from highbohn_sim.command.options import BaseOptions, PlayOptions
from highbohn_sim.simulation import budgets

MOST = {"games": 64, "generations": 2}
CUT = "(The tests cut this run short.)"


def keep_quick(monkeypatch):
    """Draws no report, and lowers every budget unless FULL_EXAMPLES is set."""
    monkeypatch.setattr("highbohn_sim.report.write_report", lambda *_, **__: None)
    parse = BaseOptions.parse.__func__

    def parse_and_lower(cls, given):
        options = parse(cls, given)  # as written, so that a slip still shows
        plays = issubclass(cls, PlayOptions) or getattr(options, "advise", False)
        lower = {
            name: most
            for name, most in MOST.items()
            if (getattr(options, name, 0) or 0) > most
            or (plays and getattr(options, name, 0) is None)
        }
        if lower:
            print(CUT, file=sys.stderr)
        return parse(cls, given | lower)

    if not os.environ.get("FULL_EXAMPLES"):
        monkeypatch.setattr(BaseOptions, "parse", classmethod(parse_and_lower))
        monkeypatch.setitem(budgets._GAMES, "adapt", (240, 240, 240))


if __name__ == "__main__":
    keep_quick(pytest.MonkeyPatch())
    sys.exit(cli.run())
