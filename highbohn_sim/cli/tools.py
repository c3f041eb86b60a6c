"""Carrying out a command that plays no run."""

import contextlib
import sys
from typing import Any

from highbohn_sim.cli.output import announcing_compiles, print_json, print_text, say
from highbohn_sim.commands.registry import tool_of, tool_options_of


def answer(command: str, given: dict[str, Any], as_json: bool) -> None:
    model = tool_options_of(command)
    options, tool = model.parse(given), tool_of(command)
    can_compile = "highbohn_sim.compiled.cache" in sys.modules  # the others need not load numba
    # What a user's file prints belongs to the output only where a game is being debugged.
    shows_prints = "debug" in model.model_fields and not as_json
    with (
        announcing_compiles() if can_compile else contextlib.nullcontext(),
        contextlib.redirect_stdout(sys.stdout if shows_prints else sys.stderr),
    ):
        result = tool(options, say)
    print_json(result.data) if as_json else print_text(result.text)
    result.raise_if_cut_short()
