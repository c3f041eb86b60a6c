"""Prints `highbohn_sim/__init__.pyi`, which shows editors the functions made at run time."""

import inspect
import re
import textwrap

import highbohn_sim
from highbohn_sim import _HOMES, _functions  # type: ignore[attr-defined]
from highbohn_sim.api.functions import Name, Settings

HEAD = """\
# Written by `make stub` from the commands' options.
from collections.abc import Sequence
from highbohn_sim.api.functions import Name, Settings
"""


def stub() -> str:
    imports = [f"from highbohn_sim.{home} import {name}" for name, home in _HOMES.items()]
    functions = [_definition(name) for name in _functions()]
    return "\n".join([HEAD, *imports, f"__all__ = {highbohn_sim.__all__}", *functions])


def _definition(name: str) -> str:
    function = getattr(highbohn_sim, name)
    signature = str(inspect.signature(function))
    signature = signature.replace(str(Settings), "Settings").replace(str(Name), "Name")
    signature = re.sub(r"(collections|highbohn_sim)[\w.]*\.", "", signature)
    docstring = textwrap.indent(f'"""{function.__doc__}\n"""', " " * 4)
    return f"def {name}{signature}:\n{docstring}"


if __name__ == "__main__":
    print(stub())
