"""A program written against a release keeps working."""

import shlex

import pytest

from tests.release import surface
from tests.release.stored import RELEASES, outputs_of, surface_of, unpack

NEVER_DOCUMENTED = {"highbohn_sim.strategy.Seat": {"building_prices"}}
OTHER_COMMANDS = [
    pytest.param(release, line, keys, id=f"{release} {line}")
    for release in RELEASES
    for line, keys in outputs_of(release)["others"].items()
]


def broken_parameters(before, now):
    by_name, kinds = {each["name"]: each for each in now}, {each["kind"] for each in now}
    for place, old in enumerate(before):
        if old["kind"].startswith("VAR"):
            # What `**shared` took may now be spelt out, which the test of keywords covers.
            if old["kind"] == "VAR_POSITIONAL" and old["kind"] not in kinds:
                yield old
        elif old["kind"] == "KEYWORD_ONLY":
            new = by_name.get(old["name"])
            if ("VAR_KEYWORD" not in kinds) if new is None else not _keeps_default(old, new):
                yield old
        else:
            new = now[place] if place < len(now) else {}
            is_same = (new.get("name"), new.get("kind")) == (old["name"], old["kind"])
            if not is_same or not _keeps_default(old, new):
                yield old
    known = {each["name"] for each in before}
    for new in now:
        if new["name"] not in known and "default" not in new and not new["kind"].startswith("VAR"):
            yield new


def _keeps_default(old, new):
    """None means the command's own default, which may be spelt out or left to it."""
    if "default" not in old:
        return True
    return "default" in new and (
        old["default"] == new["default"] or "None" in (old["default"], new["default"])
    )


@pytest.mark.parametrize("release", RELEASES)
def test_python_names_and_signatures_stay(release):
    today = surface.python_names()
    for name, old in surface_of(release)["python"].items():
        assert name in today
        lost = set(old.get("members", ())) - set(today[name].get("members", ()))
        assert lost <= NEVER_DOCUMENTED.get(name, set()), name
        if "parameters" in old:
            assert not list(broken_parameters(old["parameters"], today[name]["parameters"])), name


@pytest.mark.usefixtures("highbohn", "no_report")
def test_the_functions_take_the_keywords_of_the_first_release():
    import highbohn_sim as hb

    shared = {"players": 3, "rules": "cognac", "set": ["third_field.price=2"], "games": 6}
    shared |= {"seed": 1, "jobs": 1, "cluster": None, "out": "run", "debug": False}
    own = {"cards": "3 Jail", "precision": 0.5, "tolerance": 0.4, "strategy": "farmer"}
    for run, asked in [
        (hb.simulate("basic", keep_games=True, **shared), {"keep_games": True}),
        (hb.compare("basic", "loner", against="giver", tolerance=0.1, **shared), {"b": "loner"}),
        (hb.tournament("basic", "loner", **shared), {"strategies": ["basic", "loner"]}),
        (hb.balance(pairs=False, robustness=False, **own, **shared), {"precision": 0.5}),
    ]:
        assert run.data["options"].items() >= (asked | {"players": 3, "games": 6}).items()
        assert run.data["rules"]["third_field"]["price"] == 2


@pytest.mark.parametrize("release", RELEASES)
def test_commands_keep_their_flags_and_arguments(release):
    today = surface.command_lines()
    for command, old in surface_of(release)["commands"].items():
        new = today[command]
        assert {flag: new["flags"].get(flag) for flag in old["flags"]} == old["flags"], command
        count = len(old["arguments"])
        assert new["arguments"][:count] == old["arguments"], command
        added = [each for flag, each in new["flags"].items() if flag not in old["flags"]]
        assert not any(each["required"] for each in added + new["arguments"][count:]), command


@pytest.mark.parametrize(("release", "line", "keys"), OTHER_COMMANDS)
def test_json_keys_stay(highbohn, release, line, keys):
    unpack(release)
    assert not surface.lost_keys(keys, highbohn(*shlex.split(line), "--json").json)


def test_a_lost_key_is_noticed_unless_there_is_no_data_for_it():
    keys = ["/a", "/a/low", "/b", "/b/[]/low", "/c"]
    assert surface.lost_keys(keys, {"a": None, "b": []}) == ["/c"]
    assert surface.lost_keys(keys, {"a": 1, "b": [None, {"x": 1}], "c": 1}) == keys[1::2]
