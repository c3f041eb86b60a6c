"""docs/reference.md says what the declarations say, and names all that a run prints."""

import json
import re

import pytest

from docs.generate import PAGE, reference
from highbohn_sim.api.parameters import parameters_of
from highbohn_sim.command.registry import COMMANDS, TOOLS


def test_the_committed_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == reference(), "Run `make reference`."


@pytest.mark.parametrize("command", [*COMMANDS, *TOOLS])
def test_it_explains_every_flag(command):
    explained = re.findall(r"^- `(--[\w-]+)", PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    flags = {each.flag for each in parameters_of(command) if not each.is_argument}
    assert flags <= set(explained)


def test_it_names_the_keys_that_a_run_prints(highbohn, no_report):
    printed = json.loads(highbohn("simulate", "balanced", "--games", "8", "--json").out)
    keys = {*printed, *printed["health"], *printed["lineup"][0]["portrait"]}
    assert keys <= set(re.findall(r"`(\w+)", PAGE.read_text(encoding="utf-8")))
