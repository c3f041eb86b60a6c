import re

import pytest

from highbohn_sim.errors import InputError
from highbohn_sim.files import parse_toml


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("extends = highbohn", "Invalid value"),
        ("[beans.grüne]", "Expected ']'"),
        ("first = 2", "Cannot overwrite a value"),
        ("deck = [1, 2", "Unclosed array"),
    ],
)
def test_a_syntax_error_shows_the_cause_and_the_line(line, cause):
    shown = rf'^mine\.toml, line 2: not valid TOML \({cause}.*\): "{re.escape(line)}"'
    with pytest.raises(InputError, match=shown):
        parse_toml(f"first = 1\n{line}\n", "mine.toml")


@pytest.mark.parametrize(
    "text",
    [
        "a = " + "[" * 17 + "]" * 17,
        "a = " + "[" * 100_000,
        "a = " + "{a = " * 100_000,
        "a." * 400_000 + "a = 1",
        "[" + '"a".' * 200_000 + "a]",
    ],
    ids=["just-past", "lists", "tables", "key", "header"],
)
def test_deep_nesting_is_refused(text):
    with pytest.raises(InputError, match="nest more than 16 deep"):
        parse_toml(text, "deep.toml")


@pytest.mark.parametrize("number", ["9" * 50, "9" * 5000, "0x" + "f" * 5000], ids=len)
def test_an_enormous_number_is_refused(number):
    with pytest.raises(InputError, match="too many digits"):
        parse_toml(f"a = {number}", "big.toml")


def test_pasted_spaces_are_spaces():
    assert parse_toml('\u00a0a\u202f=\u00a0"b\u00a0c"', "pasted.toml") == {"a": "b c"}


def test_dots_in_text_comments_and_lists_are_not_nesting():
    dots = "." * 40
    text = f'# {dots}\na = \'{dots}\'\nb = """\n"{dots}"\n"""\nc = [{"0.5, " * 40}]'
    assert parse_toml(text, "dots.toml") == {"a": dots, "b": f'"{dots}"\n', "c": [0.5] * 40}
