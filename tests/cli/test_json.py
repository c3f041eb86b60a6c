"""The keys that scripts rely on."""

import shlex

import pytest

from tests.simulation.tools import results, stored

pytestmark = pytest.mark.usefixtures("no_report")

E = "an estimate or null"
V = {"score": E, "margin": E, "win_share": E}
GIFT = {"early": V, "middle": V, "late": V}
EVERY_RUN = {
    "format": int,
    "seed": int,
    "players": int,
    "games": int,
    "run": {"folder": str, "play_cpu_seconds": float, "wall_seconds": float},
}
CARD = {"card": str, "buy_rate": E, "uses_per_game": float, "verdict": str}
PROMISED = {
    "simulate --games 1": {
        "lineup": [{"strategy": str, "win_share": E, "score": E}],
        "seats": [{"seat": int, "win_share": E, "score": E}],
        "buildings": [{"card": str, "buy_rate": E, "win_share_when_owned": E}],
    },
    "compare basic loner --against giver --tolerance 0.02 --games 2": {
        "verdict": str,
        "difference": E,
    },
    "tournament basic loner --players 5 --games 1": {
        "ranking": [{"strategy": str, "win_share": E}],
        "matrix": {one: {"basic": E, "loner": E} for one in ("basic", "loner")},
    },
    "balance --card '3 jail' --card '1 Tipi' --games 1": {
        "cards": [CARD | {"ability": V, "purchase": V, "gift": GIFT}]
    },
    "tune basic --only margin --champions --games 1": {"params": {"margin": float}},
    "whatif --set 'buildings.\"3 Jail\".price=2' --games 1": {"variants": [{"changes": list}]},
    "study --games 1 --players 3": {"steps": [{"command": str, "games": int}]},
}


def check(value, shape):
    if shape is E:
        assert value is None or list(value) == ["value", "low", "high"]
        assert value is None or value["low"] <= value["value"] <= value["high"]
    elif isinstance(shape, dict):
        for key, inner in shape.items():
            check(value[key], inner)
    elif isinstance(shape, list):
        assert value
        for item in value:
            check(item, shape[0])
    else:
        assert type(value) is shape


@pytest.mark.parametrize("line", PROMISED)
@pytest.mark.slow_unless("simulate", "compare", "tournament", "balance", "whatif", "tune")
def test_keys_and_the_command_that_reproduces_them(highbohn, no_report, line):
    outcome = highbohn(*shlex.split(line), "--json")
    data = outcome.json
    check(data, EVERY_RUN | PROMISED[line])
    assert f"Seed {data['seed']}." in outcome.err
    assert data == stored(data["run"]["folder"]) == stored(*no_report)
    again = highbohn(*shlex.split(data["reproduce"])[1:], "--json", "--jobs", 3).json
    assert results(again) == results(data)


def test_the_lineup_has_each_name_once_and_in_order(highbohn):
    data = highbohn("simulate", "loner", "basic", "loner", "--games", "0.1k", "--json").json
    assert [(row["strategy"], row["seats_played"]) for row in data["lineup"]] == [
        ("loner", 300),
        ("basic", 100),
    ]
    assert [seat["seat"] for seat in data["seats"]] == [1, 2, 3, 4]
    assert sum(seat["win_share"]["value"] for seat in data["seats"]) == pytest.approx(1)


def test_debug_plays_the_same_games(highbohn):
    words = "simulate", "basic", "--games", 1, "--seed", 1, "--json"
    assert results(highbohn(*words, "--debug").json) == results(highbohn(*words).json)
