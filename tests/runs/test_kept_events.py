"""The events of `simulate --keep-events`."""

from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

import highbohn_sim as hb
from highbohn_sim.runs import kept_games
from highbohn_sim.runs.kept_events import DETAILS, EVENTS

pytestmark = pytest.mark.usefixtures("highbohn", "no_report")

# With the effects that no printed card has.
HOUSE = """
extends = "cognac"
[buildings."1 Bank"]
effects = [
    { when = "turn_start", do = "score", amount = -1 },
    { when = "turn_start", do = "take", amount = 1 },
    { when = "turn_start", do = "draw", amount = 1 },
    { when = "turn_start", do = "steal", to = "leader" },
    { when = "turn_end", do = "discard", to = "leader" },
    { when = "turn_end", do = "pay", to = "leader" },
    { when = "harvest", do = "keep" },
]
"""
LISTS = {"shuffle": "deck", "deal": "cards", "order_draw": "cards"}
RENAMED = {"price": "thalers", "as": "detail", "stage": "detail"}


def rows_of(event):
    """A replay's event as the rows that docs/events.md promises."""
    kind = event["event"]
    row = {RENAMED.get(key, key): value for key, value in event.items()}
    for flag in "buried", "final", "locked":
        row |= {"detail": flag} if row.pop(flag, False) else {}
    if kind in LISTS:
        beans = row.pop(LISTS[kind])
        return [row | {"bean": bean, "place": place} for place, bean in enumerate(beans, 1)]
    if kind == "trade":
        sides = {"give": (row["seat"], row["partner"]), "take": (row["partner"], row["seat"])}
        return [
            {"event": kind, "seat": giver, "other": taker, "detail": card["from"]}
            | {"bean": card["bean"], "place": card["place"]}
            for lot, (giver, taker) in sides.items()
            for card in row[lot]
        ]
    if kind == "veto":
        return [{"event": kind, "seat": row["seat"], "other": row["partner"]}]
    if kind == "harvest":
        earned, part = row.pop("thalers"), {k: row[k] for k in row.keys() & {"seat", "detail"}}
        parts = [part | {"event": "yield", "bean": b, "thalers": n} for b, n in earned.items()]
        return [row | {"thalers": sum(earned.values())}, *parts]
    if kind == "third_field":
        paid = list(Counter(row.pop("paid")).elements())
        parts = [row | {"event": "pay", "bean": bean, "thalers": 1} for bean in paid]
        return [row | {"thalers": len(paid)}, *parts]
    if "from" in row:
        row["other" if kind in ("toll", "steal") else "place"] = row.pop("from")
    if kind in ("toll", "take", "pay"):
        row["thalers"] = 1
    row.pop("count", None)
    return [] if kind in ("score", "winners") else [row]


def table_of(replay):
    when, growing = {"turn": 0, "phase": 0}, {}
    for number, event in enumerate(replay.events, 1):
        if event["event"] == "turn":
            when = {"turn": when["turn"] + 1, "phase": 0, "active": event["seat"]}
        elif event["event"] == "ending":
            when = {"turn": when["turn"], "phase": 0}
        when["phase"] = event.get("phase", when["phase"])
        for row in rows_of(event):
            if row.get("detail") == "plain":
                growing[row["seat"], row["field"]] = row["bean"]
            elif row["event"] == "harvest" and "detail" not in row:
                row["bean"] = growing[row["seat"], row["field"]]
            elif row.get("field") == "store":
                del row["field"]
            if "seat" in row:
                row["strategy"] = replay.data["seats"][row["seat"] - 1]
            yield row | when | {"game": replay.data["game"], "number": number}


@pytest.mark.slow
def test_every_row_agrees_with_the_replay():
    Path("house.toml").write_text(HOUSE)
    table = {"rules": "house.toml", "seed": 1}
    events = hb.simulate("random", "balanced", games=400, keep_events=True, **table).kept_events()
    kinds = [events[name].dropna().drop_duplicates() for name in ("event", "detail")]
    assert [set(each) for each in kinds] == [set(EVENTS), set(DETAILS)]
    games = {400, *events.drop_duplicates(["event", "detail"])["game"]}
    for game in games:
        kept = events[events["game"] == game].to_dict("records")
        replay = hb.replay("random", "balanced", game=int(game), **table)
        found = Counter(frozenset((k, x) for k, x in row.items() if pd.notna(x)) for row in kept)
        assert found == Counter(frozenset(row.items()) for row in table_of(replay))


@pytest.mark.parametrize("rules", ["highbohn", "bohnanza"])
@pytest.mark.slow_unless("highbohn")
def test_threads_files_and_added_games_change_nothing(monkeypatch, rules):
    table = {"seed": 1, "rules": rules}
    straight = hb.simulate("balanced", "basic", games=61, keep_events=True, jobs=1, **table)
    monkeypatch.setattr(kept_games, "EVENTS_A_FILE", 1)
    begun = hb.simulate("balanced", "basic", games=22, keep_events=True, jobs=3, **table)
    resumed = hb.resume(begun, games=61, jobs=2)
    assert len(list(resumed.folder.glob("events.parquet/*"))) > 2
    pd.testing.assert_frame_equal(resumed.kept_events(), straight.kept_events())
    pd.testing.assert_frame_equal(
        pd.read_parquet(resumed.folder / "events.parquet"), straight.kept_events()
    )
    plain = hb.simulate("balanced", "basic", games=61, keep_games=True, **table)
    assert plain.kept_games().equals(resumed.kept_games())
    assert plain.data["lineup"] == resumed.data["lineup"]
    assert not (plain.folder / "events.parquet").exists()


def test_some_kinds_can_be_read_alone_and_are_typed():
    run = hb.simulate("balanced", games=8, keep_events=True)
    events, some = run.kept_events(), run.kept_events("buy", "harvest")
    wanted = events[events["event"].isin(["buy", "harvest"])]
    pd.testing.assert_frame_equal(some, wanted.reset_index(drop=True))
    assert [str(some[name].dtype) for name in ("beans", "card")] == ["Int16", "category"]
    with pytest.raises(hb.InputError, match="harvest"):
        run.kept_events("harvets")
    with pytest.raises(hb.InputError, match="keep_events=True"):
        hb.simulate("balanced", games=1, keep_games=True).kept_events()


@pytest.mark.parametrize("damage", [Path.unlink, lambda file: file.write_bytes(b"PAR1")])
def test_missing_or_damaged_events_are_refused(damage):
    run = hb.simulate("basic", games=8, keep_events=True)
    damage(min(run.folder.glob("events.parquet/*")))
    for use in run.kept_events, lambda: hb.resume(run, games=16):
        with pytest.raises(hb.InputError, match="missing or damaged"):
            use()
