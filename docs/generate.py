"""Writes docs/reference.md from the declarations of the commands' options and results.

Run it with `make reference`. An option's meaning is its help. A JSON key's meaning is the comment
at the end of its line, and a part's meaning is its docstring.
"""

import inspect
import itertools
import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from highbohn_sim.analysis.results import Heading
from highbohn_sim.api.parameters import RESUME, Kind, Parameter, parameters_of
from highbohn_sim.cli.commands import ON_A_RUN
from highbohn_sim.command.registry import COMMANDS, TOOLS, help_of, module_of
from highbohn_sim.stats.estimates import Estimate

PAGE = Path(__file__).with_name("reference.md")

OPTIONS = """\
# Reference

<!-- `make reference` writes this page from the source. Do not edit it. -->

## Options

In Python and in study files, `--max-stake` is written `max_stake`, unless another name is given.
Every command also takes `--help` and `--json`. `highbohn report RUN` takes only a
[run folder](runs.md).

Every command that plays a run takes `--verbose`, which prints all findings and tables, and these:
"""

JSON = """\
## JSON

`--json` prints one object. [Replays](events.md), [positions](positions.md#json) and
[rules](house-rules.md) have their keys on their own pages.

A key marked ± holds an estimate, `{"value", "low", "high"}`, with its 95% interval. A figure is
`null` where there are no data. `key[]` is a list, and `key{}` is an object with a value for each
name. Shares run from 0 to 1, seats count from 1, and scores and
[margins](balance.md#what-a-card-is-worth) are in thalers.

Every run gives `format` and `rules_version`, the versions of this layout and of the results. `run`
holds all that may differ between two runs with one seed: `folder`, `play_cpu_seconds`,
`wall_seconds`, `jobs`, `cluster`, and `saved` for a file that the command made. Every run also has:
"""


def reference() -> str:
    return "\n".join([*options(), *json_keys()]).rstrip() + "\n"


def options() -> Iterator[str]:
    """Each option is explained once, under the first command that takes it."""
    taken = {command: parameters_of(command) for command in [*COMMANDS, *TOOLS]}
    flags = [{each.flag for each in taken[command]} for command in COMMANDS]
    common = [each for each in taken["simulate"] if all(each.flag in own for own in flags)]
    told = set(common)
    yield from [OPTIONS, *map(option_line, common), ""]
    for command, parameters in (taken | {"resume": RESUME}).items():
        usage = " ".join([command, *(argument(each) for each in parameters if each.is_argument)])
        summary = ON_A_RUN.get(command) or help_of(command)
        yield from [f"`highbohn {usage}`: {summary.splitlines()[0]}", ""]
        own = [each for each in parameters if not each.is_argument]
        if command in COMMANDS:
            own = [each for each in own if each not in common]
        yield from (option_line(each) for each in own if each not in told)
        if again := [f"`{each.flag}`" for each in own if each in told]:
            yield f"- As above: {', '.join(again)}"
        told.update(own)
        yield from [""] * bool(own)


def argument(parameter: Parameter) -> str:
    name = f"{parameter.name.upper()}{'...' * (parameter.kind is Kind.TEXTS)}"
    return name if parameter.is_required else f"[{name}]"


def option_line(parameter: Parameter) -> str:
    usage = f"{parameter.flag} {parameter.option.metavar or ''}".strip()
    text = re.sub(r"\s+\[default: (.*)\]$", r" Default: \1.", parameter.help)
    if parameter.flag[2:].replace("-", "_") != parameter.name:
        text += f" Python calls it `{parameter.name}`."
    return f"- `{usage}`: {text}"


@dataclass(frozen=True)
class Key:
    name: str  # with the marks of its lists, objects and estimates
    meaning: str
    part: Any  # the TypedDict that it holds, if any


def json_keys() -> Iterator[str]:
    """A part that is used once stands where it is used. The shared ones follow the commands."""
    results = {command: module_of(command).Result for command in COMMANDS}
    uses = Counter[Any]()
    for result in results.values():
        count_uses(result, uses)
    shared = [part for part, count in uses.items() if count > 1 and part is not Heading]
    assert len({part.__name__ for part in shared}) == len(shared), "Two shared parts have one name."
    yield from [JSON, *part_lines(Heading, shared), ""]
    for command, result in results.items():
        yield from [f"### {command}", "", *part_lines(result, shared), ""]
    yield from [
        "### Shared parts",
        "",
        "The bold names above stand for these groups of keys.",
        "",
    ]
    for part in sorted(shared, key=lambda part: part.__name__):
        yield from [f"**{part.__name__}**: {purpose(part)}".strip(), ""]
        yield from [*part_lines(part, shared), ""]


def count_uses(part: Any, uses: Counter[Any]) -> None:
    """A part of one or two keys is quicker to repeat than to look up, so it is not counted."""
    uses[part] += len(get_type_hints(part)) > 2
    if uses[part] <= 1:
        for inner in *bases(part), *(key.part for key in own_keys(part) if key.part):
            count_uses(inner, uses)


def part_lines(part: Any, shared: list[Any]) -> Iterator[str]:
    inherited, keys = flattened(part, shared)
    if inherited:
        yield f"- The keys of {' and '.join(f'**{base.__name__}**' for base in inherited)}"
    if plain := [key.name for key in keys if not key.meaning and not key.part]:
        yield f"- {', '.join(plain)}"
    explained = (key for key in keys if key.meaning or key.part)
    for (meaning, inner), alike in itertools.groupby(explained, lambda k: (k.meaning, k.part)):
        names = ", ".join(key.name for key in alike)
        if inner in shared:
            yield f"- {names}: {', '.join(filter(None, [f'**{inner.__name__}**', meaning]))}"
            continue
        meaning = meaning or (purpose(inner) if inner else "")
        yield f"- {names}: {meaning}".strip()
        if inner and inner is not Heading:
            yield from (textwrap.indent(line, "  ") for line in part_lines(inner, shared))


def flattened(part: Any, shared: list[Any]) -> tuple[list[Any], list[Key]]:
    """The shared parts that it extends, and all its other keys."""
    inherited: list[Any] = []
    keys: list[Key] = []
    for base in bases(part):
        if base in shared:
            inherited.append(base)
        elif base is not Heading:
            more_inherited, more_keys = flattened(base, shared)
            inherited += more_inherited
            keys += more_keys
    return inherited, keys + own_keys(part)


def bases(part: Any) -> list[Any]:
    """Python 3.11 forgets a TypedDict's bases, so they are read from its source."""
    heading = re.match(r"class \w+\((.*?)\):", source_of(part), re.DOTALL)
    module = inspect.getmodule(part)
    named = (
        getattr(module, name, None) for name in re.findall(r"\w+", heading[1] if heading else "")
    )
    return [base for base in named if is_typeddict(base)]


def own_keys(part: Any) -> list[Key]:
    hints = get_type_hints(part)
    source = source_of(part)
    if not source:  # made by a call, as for a key that is a Python keyword
        return [described(name, hint, "") for name, hint in hints.items()]
    lines = re.findall(r"^    (\w+): .*?(?:  # (.*))?$", source, re.MULTILINE)
    return [described(name, hints[name], comment) for name, comment in lines if name in hints]


def described(name: str, hint: Any, comment: str) -> Key:
    origin, args = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return described(name, next(arg for arg in args if arg is not NoneType), comment)
    if origin is list:
        return described(f"{name}[]", args[0], comment)
    if origin is dict:
        return described(f"{name}{{{','.join(get_args(args[0]))}}}", args[1], comment)
    if origin is Literal:
        choices = ", ".join(f"`{choice}`" for choice in args)
        comment = "; ".join(filter(None, [comment, f"one of {choices}"]))
    return Key(f"`{name}`{'±' * (hint is Estimate)}", comment, hint if is_typeddict(hint) else None)


def purpose(part: Any) -> str:
    return " ".join((part.__doc__ or "").split("\n\n")[0].split())


def source_of(part: Any) -> str:
    try:
        return inspect.getsource(part)
    except OSError:
        return ""


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
