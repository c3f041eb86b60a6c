import pytest

from highbohn_sim.errors import InputError
from highbohn_sim.files import parse_toml


@pytest.mark.parametrize(
    ("line", "mend"),
    [
        ("extends = highbohn", "Put text in quotes"),
        ("extends = “highbohn”", "straight quotes"),
        ("gifts = False", "lower case"),
        ("[buildings.4 Tipi]", "name with spaces in quotes"),
        (r'extends = "C:\Users\base.toml"', "single quotes"),
        ("count: 18", "Write ="),
        ("greed = 0,5", "decimal point"),
        ("```toml", "Delete this line"),
        ("first = 2", "once"),
        ("deck = [1, 2", "still open"),
    ],
)
def test_a_syntax_error_gives_the_line_and_the_mend(line, mend):
    with pytest.raises(InputError, match=rf"mine\.toml, line 2: .*{mend}"):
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


def test_pasted_spaces_are_spaces_except_inside_text():
    assert parse_toml('\u00a0a\u202f=\u00a0"b\u00a0c"', "pasted.toml") == {"a": "b\u00a0c"}


def test_dots_in_text_comments_and_lists_are_not_nesting():
    dots = "." * 40
    text = f'# {dots}\na = \'{dots}\'\nb = """\n"{dots}"\n"""\nc = [{"0.5, " * 40}]'
    assert parse_toml(text, "dots.toml") == {"a": dots, "b": f'"{dots}"\n', "c": [0.5] * 40}


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("[beans.grüne]", "grüne"),
        ("[beans.Grüne Bohne]", "Grüne Bohne"),
        ("größe = 3", "größe"),
        ("beans.大豆.count = 3", "大豆"),
        ("beans = { red = 1, grüne = 3 }", "grüne"),
    ],
)
def test_a_key_with_other_letters_is_shown_in_quotes(text, key):
    with pytest.raises(InputError, match=f'goes in quotes, as in "{key}"'):
        parse_toml(text, "file")


def test_a_value_with_other_letters_is_not_taken_for_a_key():
    with pytest.raises(InputError, match="Put text in quotes"):
        parse_toml("rules = grüne.toml", "file")
