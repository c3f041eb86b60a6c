"""Show and check rule sets."""

from typing import Annotated

from highbohn_sim.command.options import Argument, BaseOptions, Option, Settings


class Show(BaseOptions):
    """Print the rules as they are played, with all changes made."""

    command = "rules show"

    name: Annotated[str | None, Argument("The same as --rules.", "NAME|FILE")] = None
    rules: Annotated[
        str | None, Option("A rule set or a rules file.", "NAME|FILE", default="highbohn")
    ] = None
    set: Settings = []
    toml: Annotated[bool, Option("Print a complete rules file to edit.", with_json=False)] = False
    cards: Annotated[
        str | None, Option("Also write the changed cards to a PDF, to print and cut.", "FILE.pdf")
    ] = None


class Check(BaseOptions):
    """Check a rules file, and list its changes, overlaps and warnings."""

    command = "rules check"

    file: Annotated[str, Argument("A rules file.", "FILE")]
    set: Settings = []
