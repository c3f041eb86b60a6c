"""A game that is driven from Python."""

import functools
import pickle
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import highbohn_sim as hb
from highbohn_sim.compiled import copy
from highbohn_sim.game.engine.answers import WAIT, move_card
from highbohn_sim.game.engine.decisions import apply
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.legal import is_legal, legal_answers, usual_form
from highbohn_sim.game.engine.table import Decision

EVERYONE = [1, 2, 3, 4]
AT_THE_TABLE = Path(__file__).parents[2] / "configs" / "positions" / "at-the-table.toml"


def finish(game):
    while not game.over:
        game.answer(game.question.default)
    return game


def wander(deal, **options):
    """Each stop of a game in which all seats answer at random."""
    game = hb.Game("balanced", rules="cognac", seed=2, deal=deal, manual=EVERYONE, **options)
    chance = random.Random(deal)
    while not game.over:
        yield game
        question = game.question
        strays = question.answers and chance.random() < 0.1
        game.answer(chance.choice(question.answers) if strays else question.default)


def first_stop(kind, seat=None):
    return _first_stop(kind, seat).copy()


@functools.cache
def _first_stop(kind, seat):
    cheap = [f"buildings.{card}.price=1" for card in ("2 Bank", "3 Bank", "4 Bank")]
    stops = (game for deal in range(1, 30) for game in wander(deal, set=cheap))
    return next(g for g in stops if g.question.kind == kind and seat in (None, g.question.seat))


@pytest.mark.parametrize("seats", ["balanced", "basic random shark balanced"])
@pytest.mark.parametrize("manual", [[], [2], EVERYONE])
def test_the_defaults_play_the_game_of_replay(highbohn, seats, manual):
    told = highbohn("replay", *seats.split(), "--seed", 7, "--deal", 3, "--json").json["events"]
    game = finish(hb.Game(*seats.split(), seed=7, deal=3, manual=manual))
    assert game.events == told
    assert game.scores == [event["score"] for event in told if event["event"] == "score"]
    assert game.question is None
    assert game.winners == told[-1]["seats"]


def test_the_listed_answers_are_those_that_the_engine_takes():
    kinds, trial = Counter(), Game()
    cheap = [f"buildings.{card}.price=0" for card in ("2 Bank", "3 Bank", "4 Bank", "2 Distillery")]
    cheap += ["buildings.4 Saloon.price=1", "buildings.3 General Store.price=1"]
    for stop in (stop for deal in (1, 2, 3) for stop in wander(deal, set=cheap)):
        game, question = stop._stepper.game, stop.question
        assert question.kind == "quote" or question.default in question.answers
        kinds[question.kind] += 1
        if question.kind == "quote" or kinds[question.kind] % 40 != 1:
            continue
        table, me = game.table, game.players[game.table.decider]
        moves = [move_card(a, b) for a in range(me.hand.size + 1) for b in range(me.hand.size + 1)]
        taken = set()
        for answer in {*range(WAIT, 215), *moves}:
            copy(trial, game)
            trial.recording = False
            is_taken = not apply(trial, answer)
            assert is_legal(table, me, answer) == is_taken, (question, answer)
            if is_taken:
                taken.add(usual_form(table, me, answer))
        assert taken == set(legal_answers(table, me)), question
    assert set(kinds) == {decision.name.lower() for decision in Decision}


@pytest.mark.parametrize(
    ("kind", "answer"),
    [
        ("place", "plant third as stew"),
        ("place", 0),
        ("buy", True),
        ("plant_more", None),
        ("quote", "yes"),
        ("quote", {"worth": {"blue": 9}, "hand": [1.0] * 99}),
        ("quote", {"worth": {"blue": 9, "red": float("nan")}}),
        ("quote", {"margin": {7: 1}}),
        ("quote", {"price": []}),
    ],
)
def test_an_illegal_answer_changes_nothing(kind, answer):
    game = first_stop(kind)
    before = game._stepper.game.raw.tobytes()
    with pytest.raises(hb.InputError):
        game.answer(answer)
    assert game._stepper.game.raw.tobytes() == before


def test_a_quote_of_ones_own_counts():
    game = hb.Game("balanced", seed=1, manual=[2])
    while not game.over:
        is_quote = game.question.kind == "quote"
        game.answer({"margin": {1: 1e9, 3: 1e9, 4: 1e9}} if is_quote else game.question.default)
    traders = {e[key] for e in game.events if e["event"] == "trade" for key in ("seat", "partner")}
    assert traders == {1, 3, 4}


def test_a_quote_holds_rewards_once_a_card_waits_for_a_deal():
    card = "buildings.1 Bank={price=0,effects=[{when=gift,do=score,amount=2}]}"
    game = hb.Game("balanced", seed=1, manual=[1], set=[card])
    while game.question.kind != "quote":
        game.answer(game.question.default)
    made, received = (game.question.default[key][2] for key in ("gift_made", "gift_received"))
    assert (made["blue"] > 2, received["blue"]) == (True, 0)
    with pytest.raises(hb.InputError, match="gift_made: a quote holds numbers"):
        game.answer({"gift_made": {2: {"blue": "much"}}})
    game.answer({"gift_made": {2: {"blue": -7}}})
    assert game._stepper.game.talks.terms[0].rewards[1].gift_made.array.min() == -7000


def test_a_copy_is_independent_and_plays_on_alike():
    game = first_stop("buy")
    before, twin = game.events, finish(game.copy())
    assert game.events == before
    assert finish(game).events == twin.events


@pytest.mark.parametrize("kind", ["quote", "accept", "bury", "place", "order_draw"])
@pytest.mark.parametrize("step", [0, 1])
def test_a_fresh_deal_keeps_the_view_and_hides_the_rest(kind, step):
    game = first_stop(kind)
    seat = (game.question.seat + step - 1) % 4 + 1
    one, other = game.copy(seen_by=seat, seed=1), game.copy(seen_by=seat, seed=2)
    assert one.view(seat) == game.view(seat)
    assert [one.view(each) for each in EVERYONE] != [other.view(each) for each in EVERYONE]
    again = finish(other.copy(seen_by=seat, seed=1))
    assert finish(one).events == again.events
    table = one._stepper.game.table
    for bean in range(table.rules.kinds):
        held = sum(list(p.hand.cards)[: p.hand.size].count(bean) for p in one._stepper.game.players)
        assert held == table.unseen[bean]


def test_a_fresh_deal_leaves_no_secret_in_the_events():
    settings = [f"buildings.{card}.price=0" for card in ("2 Bank", "3 Bank", "1 Farm")]
    settings += ["buildings.1 Farm.effects=[{when=turn_start,do=steal,to=leader}]"]
    hidden = set()
    for deal in 1, 2, 3:
        game = hb.Game("random", seed=2, deal=deal, set=settings, manual=1)
        while game.view(1)["turn"] < 16 or (deal == 3 and not game.over):
            game.answer(game.question.default)
        events = game.events
        for seat in EVERYONE:
            for true, told in zip(events, game.copy(seen_by=seat).events, strict=True):
                kind = true["event"]
                is_secret = kind in ("shuffle", "deal", "peek", "draw", "order_draw", "steal")
                if is_secret and seat not in (true.get("seat"), true.get("from")):
                    (key,) = true.keys() & {"deck", "cards", "bean"}
                    assert told == true | {key: None if key == "bean" else [None] * len(true[key])}
                    hidden.add(kind)
                elif kind == "veto" and seat not in (true["seat"], true["partner"]):
                    assert told == true | {key: [None] * len(true[key]) for key in ("give", "take")}
                    hidden.add(kind)
                else:
                    assert told == true
        assert game.events == events
    assert hidden == {"shuffle", "deal", "peek", "draw", "order_draw", "steal", "veto"}


def test_a_proposed_deal_survives_a_fresh_deal():
    for count, game in enumerate(g for g in wander(1) if g.question.kind == "accept"):
        seat = game.question.seat
        offer, fresh = game.view(seat)["offer"], game.copy(seen_by=seat % 4 + 1, seed=count)
        while fresh.question.kind == "accept":
            fresh.answer(True)
        trade = [event for event in fresh.events if event["event"] == "trade"][-1]
        moved = [card["bean"] for card in trade["give"] + trade["take"]]
        assert sorted(moved) == sorted(offer["gives"] + offer["gets"])
    assert count > 10


def test_a_question_names_what_it_is_about():
    for kind, named in {"bury": "top_card", "place": "planting"}.items():
        game = first_stop(kind)
        assert f"the {game.view(game.question.seat)[named]} " in game.question.text
    game = first_stop("accept")
    offer = game.view(game.question.seat)["offer"]
    gives, gets = (" and ".join(offer[lot]) or "nothing" for lot in ("gives", "gets"))
    assert game.question.text == f"Do you give {gives} to seat {offer['partner']} for {gets}?"


def test_a_view_holds_only_its_own_hand():
    view = first_stop("bury", seat=2).view(3)
    assert ["hand" in seat for seat in view["seats"]] == [False, False, True, False]
    assert "deck" not in view
    assert view["top_card"] is None


@pytest.mark.parametrize(
    "options", [{"manual": [0]}, {"manual": [5]}, {"manual": ["1"]}, {"deal": 0}, {"players": 9}]
)
def test_bad_options_are_named(options):
    with pytest.raises(hb.InputError, match=next(iter(options))):
        hb.Game("balanced", **options)


@pytest.mark.parametrize("start", [{"deal": 2}, {"position": AT_THE_TABLE}])
def test_a_pickled_game_plays_on_alike(start):
    game = hb.Game("random", "balanced", seed=3, manual=[1, 2], **start)
    for count in range(30):
        question = game.question
        game.answer(question.answers[0] if question.answers else {"worth": {"red": 2}})
        game = game.copy(seen_by=2, seed=4) if count == 20 else game
    loaded = pickle.loads(pickle.dumps(game))
    assert (loaded.seed, loaded.question, loaded.winners) == (3, game.question, [])
    assert finish(loaded).events == finish(game).events


@pytest.mark.slow
def test_a_game_goes_to_another_process_with_its_plug_in(highbohn):
    Path("mine.py").write_text("def plant_more(table, me, params, memory):\n    return True\n")
    game = hb.Game("mine.py", seed=1, manual=1)
    saved = pickle.dumps(game)
    Path("mine.py").unlink()
    program = (
        "import pickle, sys\ngame = pickle.load(sys.stdin.buffer)\n"
        "while not game.over:\n    game.answer(game.question.default)\nprint(game.scores)"
    )
    other = subprocess.run(
        [sys.executable, "-c", program], input=saved, capture_output=True, check=True
    )
    assert other.stdout.decode().strip() == str(finish(game).scores)


def test_a_pickle_that_would_be_another_game_is_refused():
    game = first_stop("buy")
    game._stepper.transcript.events.reverse()
    with pytest.raises(hb.InputError, match="would not be the same game"):
        pickle.loads(pickle.dumps(game))


@pytest.mark.parametrize(
    ("kind", "plain", "from_numpy"),
    [
        ("plant_more", True, np.True_),
        ("accept", False, np.False_),
        ("buy", "pass", np.str_("pass")),
        ("quote", {"margin": {2: 9.5}}, {"margin": {np.int64(2): np.float32(9.5)}}),
    ],
)
def test_an_answer_may_come_from_numpy(kind, plain, from_numpy):
    game = first_stop(kind, seat=1)
    twin = game.copy()
    game.answer(plain)
    twin.answer(from_numpy)
    assert twin.events == game.events
    assert twin.question == game.question


def test_a_game_starts_from_a_position_with_its_rules_and_moves(highbohn):
    Path("late.toml").write_text(
        'rules = "cognac"\nset = ["buildings.1 Tipi.price=2"]\nplayers = 3\n'
        'moves = ["final harvest"]\n[[seats]]\nthalers = {red = 2}\n[[seats]]\nlocked = 2\n'
    )
    game = hb.Game("balanced", position="late.toml", manual=1, set={"game.handicap": [0, 0, 9]})
    assert game.view(1)["players"] == 3
    assert {"buy 1 Tipi", "buy 2 Tipi"} <= set(game.question.answers)
    assert "buy 3 Tipi" not in game.question.answers
    game.answer("pass")
    assert (game.scores, game.winners) == ([2, 2, 9], [3])
    with pytest.raises(hb.InputError, match="holds its own cards"):
        hb.Game(position="late.toml", deal=2)
    Path("over.toml").write_text('moves = ["end"]')
    with pytest.raises(hb.InputError, match="game is over"):
        hb.Game(position="over.toml")


def test_a_game_prints_the_table_that_the_asked_seat_sees():
    game = first_stop("buy", seat=2)
    hands = [line.split(maxsplit=1)[1] for line in str(game).splitlines() if " hand " in line]
    assert ["unknown" in hand for hand in hands] == [True, False, True, True]
    assert str(game).endswith("Seat 2: Do you buy something?")
    assert str(finish(game)).startswith(f"The game is over. Seat {game.winners[0]} wins.")
