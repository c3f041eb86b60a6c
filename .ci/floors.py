"""Prints the oldest release that pyproject.toml allows of each dependency, as pip constraints."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
for requirement in project["dependencies"] + project["optional-dependencies"]["cluster"]:
    floor = re.match(r"([\w-]+)(?:\[.*\])?>=([\d.]+)", requirement)
    if floor is None:
        raise SystemExit(f"{requirement} needs a floor, as in name>=1.2.")
    print(f"{floor[1]}=={floor[2]}")
