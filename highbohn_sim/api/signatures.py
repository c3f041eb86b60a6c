"""A command's parameters as those of a Python function."""

import inspect
import os
import re
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from highbohn_sim.api.parameters import Kind, Parameter

Name = str | os.PathLike[str]
Settings = str | Sequence[str] | Mapping[str, Any]

_TYPES: dict[Kind, Any] = {
    Kind.SWITCH: bool,
    Kind.WHOLE: int,
    Kind.NUMBER: float,
    Kind.TEXT: Name,
    Kind.TEXTS: Name | Sequence[Name],
    Kind.COUNT: int | float | str,
}


def signature_of(parameters: Sequence[Parameter], returns: type) -> inspect.Signature:
    return inspect.Signature([_in_python(each) for each in parameters], return_annotation=returns)


def _in_python(parameter: Parameter) -> inspect.Parameter:
    name, kinds = parameter.name, inspect.Parameter
    annotation = Settings if name == "set" else _TYPES[parameter.kind]
    if parameter.is_argument and parameter.kind is Kind.TEXTS:
        return kinds(name, kinds.VAR_POSITIONAL, annotation=annotation)
    kind = kinds.POSITIONAL_OR_KEYWORD if parameter.is_argument else kinds.KEYWORD_ONLY
    if parameter.is_required:
        return kinds(name, kind, annotation=annotation)
    annotation = annotation if parameter.kind is Kind.SWITCH else annotation | None
    return kinds(name, kind, default=parameter.default, annotation=annotation)


def docstring_of(about: str, parameters: Sequence[Parameter]) -> str:
    """The command's help, with keywords in place of flags."""
    keywords = {each.flag: f"`{each.name}`" for each in parameters}

    def wrapped(text: str, first: str = "", rest: str = "") -> str:
        text = re.sub(r"--[a-z-]+", lambda flag: keywords.get(flag[0], flag[0]), text)
        text = " ".join(
            text.replace("Repeatable.", "Or several.").replace("Repeatable;", "Or a list;").split()
        )
        return textwrap.fill(text, 92, initial_indent=first, subsequent_indent=rest)

    listed = (wrapped(f"{each.name}: {each.help}", " " * 4, " " * 8) for each in parameters)
    return "\n\n".join([*map(wrapped, about.split("\n\n")), "\n".join(["Args:", *listed])])


def given_in(
    signature: inspect.Signature,
    parameters: Sequence[Parameter],
    args: Sequence[Any],
    keywords: Mapping[str, Any],
) -> dict[str, Any]:
    """A call's values by name. An unknown keyword passes, for the options to suggest another."""
    known = {name: keywords[name] for name in keywords if name in signature.parameters}
    bound = signature.bind(*args, **known).arguments
    given = {name: plain(value) for name, value in {**keywords, **bound}.items()}
    for each in parameters:
        value = bound.get(each.name)
        if each.is_argument and each.kind is Kind.TEXTS and value:
            lists = (item if isinstance(item, list) else [item] for item in given[each.name])
            given[each.name] = [name for item in lists for name in item]
        elif each.kind in (Kind.COUNT, Kind.WHOLE):
            given[each.name] = whole(value)
    return {name: value for name, value in given.items() if value is not None}


def whole(count: Any) -> Any:
    """A float such as 500.0 or `total / 2` as an int. Arithmetic gives those, so it is no slip."""
    count = plain(count)
    return int(count) if isinstance(count, float) and count.is_integer() else count


def plain(value: Any) -> Any:
    """Paths as text, and NumPy's numbers as Python's."""
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, Mapping):
        return {key: whole(item) for key, item in value.items()}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else value
