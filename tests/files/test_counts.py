import pytest

from highbohn_sim.errors import InputError
from highbohn_sim.files import parse_count


@pytest.mark.parametrize(
    "text",
    ["1000000", "1,000,000", "1_000_000", "1 000 000", "1e6", "1E+06", "1000k", "1,000K", " 1M "],
)
def test_a_million(text):
    assert parse_count(text) == 1_000_000


@pytest.mark.parametrize(
    ("text", "count"), [("1", 1), ("1.5M", 1_500_000), ("1.1k", 1100), ("1e12", 10**12)]
)
def test_other_counts_are_exact(text, count):
    assert parse_count(text) == count


@pytest.mark.parametrize(
    "text",
    ["", "0", "0k", "-5", "2.5", "1,5k", "10,00", "1.0001k", "1e-3", "nan", "inf", "ten"],
)
def test_what_is_not_a_positive_whole_number_is_refused(text):
    with pytest.raises(InputError, match="not a whole number"):
        parse_count(text)


@pytest.mark.parametrize("text", ["1000000000001", "1e13", "1e999999999", "9" * 5000], ids=len)
def test_counts_past_the_limit_are_refused(text):
    with pytest.raises(InputError, match="above the limit"):
        parse_count(text)
