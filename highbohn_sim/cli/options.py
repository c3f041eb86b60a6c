"""The options that many commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Strategies = Annotated[
    list[str] | None,
    Argument(
        metavar="STRATEGY",
        help="Built-in names, names in ./strategies, or .toml or .py files.",
        show_default=False,
    ),
]
Players = Annotated[int, Option(metavar="N", help="From 3 to 5.")]
Rules = Annotated[
    str, Option(metavar="NAME|FILE", help="highbohn, cognac, bohnanza or a rules file.")
]
Set = Annotated[
    list[str] | None,
    Option(
        "--set", metavar="KEY=VALUE", help="Change one rule, as in third_field.price=2. Repeatable."
    ),
]
Games = Annotated[str | None, Option(metavar="N", help="How many games, as in 50000, 50k or 1M.")]
Seed = Annotated[int | None, Option(metavar="S", help="The same seed gives the same results.")]
Jobs = Annotated[int | None, Option(metavar="N", help="Threads to play on.  [default: all cores]")]
Cluster = Annotated[
    str | None, Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
]
Out = Annotated[
    Path | None, Option(metavar="DIR", help="The run folder.  [default: new, in reports/]")
]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Debug = Annotated[
    bool, Option("--debug", help="Play a few games as plain Python, for print and breakpoints.")
]
Against = Annotated[
    list[str] | None,
    Option(metavar="STRATEGY", help="An opponent. Repeatable; the last fills the remaining seats."),
]
RunFolder = Annotated[str, Argument(metavar="RUN", help="A run folder.", show_default=False)]
