"""Every example in the README and under docs/ runs, and one that is wrong does not pass."""

import pytest

from tests.docs.budget import keep_quick
from tests.docs.pages import PAGES, name_of
from tests.docs.reader import Reader


@pytest.fixture
def reader(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    keep_quick(monkeypatch)
    return Reader()


SLOW = "guide", "balance", "expert", "add-a-command"


@pytest.mark.parametrize(
    "page",
    [pytest.param(page, marks=[pytest.mark.slow] * (page.stem in SLOW)) for page in PAGES],
    ids=name_of,
)
def test_the_examples_run(page, reader):
    reader.follow(page.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("page", "complaint"),
    [
        ("```sh\nhighbohn simulate --gams 5\n```", "--gams"),
        ("```sh\nhighbohn simulate nobody\nhighbohn rules show\n```", "nobody"),
        ("```sh\nhighbohn simulate --games 20.000\n```", "could mean"),
        ("```sh\nmake tea\n```", "no highbohn command"),
        ("```sh\n# Not run by the tests:\nmake tea\n```", "no highbohn command"),
        ("```\nhighbohn rules show\n```", "Mark it"),
        (
            "1. First:\n\n   ```toml\n   [params]\n   margin = 0.2\n   ```",
            "show: .*margin",
        ),
        ("```python\nprint(1 + 1)\n```\n```text\n3\n```", "prints this instead"),
        ("```python\nassert 1 > 2, 'untrue'\n```", "untrue"),
        ("```text\nAll is well.\n```", "No example before"),
        ("```diff\n--- configs/rules/rebalanced.toml\n gone\n+new\n```", "just once"),
    ],
)
def test_a_wrong_example_fails(reader, page, complaint):
    with pytest.raises(AssertionError, match=complaint):
        reader.follow(page)
