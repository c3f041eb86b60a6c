import pytest

from highbohn_sim.game.rules import load_rules


@pytest.fixture
def house(tmp_path):
    """Saves a rules file and loads it."""

    def load(text, name="house.toml"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return load_rules(path)

    return load
