import pytest

from highbohn_sim.errors import InputError
from highbohn_sim.files import match_name

BEANS = ["black-eyed", "blue", "soy"]


@pytest.mark.parametrize("name", ["Black Eyed", "BLACK_EYED", " blackeyed ", "black–eyed"])
def test_case_and_spacing_do_not_matter(name):
    assert match_name(name, BEANS, "bean") == "black-eyed"


def test_an_alias_counts_only_while_its_name_is_a_choice():
    assert match_name("Soja", BEANS, "bean", {"soja": "soy"}) == "soy"
    with pytest.raises(InputError):
        match_name("soja", ["blue"], "bean", {"soja": "soy"})


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("bleu", 'unknown bean "bleu". Did you mean "blue"?'),
        ("\x1b[2J", 'unknown bean "\\x1b[2J". Choose from: black-eyed, blue, soy.'),
    ],
)
def test_an_unknown_name_gets_the_nearest_or_the_list(name, message):
    with pytest.raises(InputError) as error:
        match_name(name, BEANS, "bean")
    assert str(error.value) == message
