"""What the pages' prose points to exists: pages, headings, source files and flags."""

import re

import pytest

from highbohn_sim.command.registry import COMMANDS, TOOLS
from tests.docs.pages import PAGES, ROOT, name_of, prose_of

each_page = pytest.mark.parametrize("page", PAGES, ids=name_of)


def links_of(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        yield (page.parent / target).resolve() if target else page, heading


def headings_of(page):
    titles = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


@each_page
def test_its_links_lead_somewhere(page):
    for target, heading in links_of(page):
        assert target.exists()
        assert not heading or heading in headings_of(target), target


def test_the_readme_lists_every_page():
    readme, *others = PAGES
    listed = {target for target, _ in links_of(readme)}
    assert [name_of(page) for page in others if page not in listed] == []


@each_page
def test_the_files_that_it_names_exist(page):
    named = re.findall(r"`((?:tests|benchmarks|configs)/[\w/.-]*)`", prose_of(page))
    assert [name for name in named if not (ROOT / name).exists()] == []


@each_page
def test_the_flags_in_its_prose_exist(page, highbohn):
    commands = "|".join([*COMMANDS, *TOOLS, "resume", "report"])
    for command, rest in re.findall(rf"`(?:highbohn )?({commands}) ([^`]*)`", prose_of(page)):
        known = re.findall(r"--[a-z-]+", highbohn(*command.split(), "--help").out)
        assert set(re.findall(r"--[a-z-]+", rest)) <= set(known), command
