"""What a study file may hold."""

import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from highbohn_sim.commands.shared.options import Numbers, Seed, Settings, Texts
from highbohn_sim.files import Model, read_toml, validate

MAX_STEPS = 200  # over all rule sets and table sizes


class Scope(Model):
    """What a study runs over. A step may name its own."""

    rules: Annotated[Texts, Field(min_length=1)] = ["highbohn"]
    players: Annotated[Numbers, Field(min_length=1)] = [4]


class StudyFile(Scope):
    title: Annotated[str, Field(max_length=200)] = "High Bohn study"
    seed: Seed | None = None
    set: Settings = []
    steps: Annotated[list[dict[str, Any]], Field(min_length=1, max_length=MAX_STEPS)]


STEPS, FIRST_STEPS = "tournament balance seats", "tournament balance"  # without a file


def read_study(file: str | None, steps: str = STEPS) -> StudyFile:
    if file is None:
        return validate(
            StudyFile, {"steps": [{"command": each} for each in steps.split()]}, "study"
        )
    return validate(StudyFile, read_toml(Path(os.path.expanduser(file))), file)  # noqa: PTH111
