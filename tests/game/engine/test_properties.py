"""What holds in every game, whatever the rules and whoever plays."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from highbohn_sim.compiled import Record, bits, copy, has
from highbohn_sim.compiled.cache import native
from highbohn_sim.game.engine.fields import meter_of
from highbohn_sim.game.engine.game import WIN, Game, Pause, Step
from highbohn_sim.game.engine.play import play
from highbohn_sim.game.engine.player import Signal, ask
from highbohn_sim.game.engine.setup import seed_streams
from highbohn_sim.game.engine.table import Decision
from highbohn_sim.game.rules import RULE_SETS, load_rules
from highbohn_sim.players.loading.loader import BUILT_IN, HEURISTICS, load_strategy
from highbohn_sim.simulation.batch import runnable, set_up
from highbohn_sim.simulation.budgets import hurried
from highbohn_sim.simulation.deals import Work, play_on, start_game
from highbohn_sim.simulation.games import mixed_job
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.strategy import field_pays
from highbohn_sim.table.steps import Stepper
from tests.game.engine.house_rules import extreme_rules, random_rules

MOST_DECISIONS = 200_000
PRINTED = [load_rules(name) for name in RULE_SETS]
EXTREME = extreme_rules()
RANDOM = [random_rules(seed) for seed in range(60)]


def over(rule_sets):
    tables = [(rules, 3 + number % 3) for number, rules in enumerate(rule_sets)]
    all_table_rules = [TableRules(*table) for table in tables]
    return pytest.mark.parametrize(
        "table_rules", all_table_rules, ids=[rules.name for rules in rule_sets]
    )


def job_at(table_rules, strategies=("random", "balanced", "stewer", "farmer", "basic")):
    recipes = [hurried(load_strategy(name)) for name in strategies]
    return replace(mixed_job(table_rules, 7, recipes), in_order=True)


class Match:
    def __init__(self, job):
        self.setup, self.work, self._start = (
            set_up(job, Signal()),
            Work(),
            runnable(start_game, job),
        )

    def deal(self, number=0):
        self.work.start = number
        self._start(self.setup, self.work)
        return self.work.game

    def decisions(self, number=0):
        """The game at each decision, and at its end."""
        game = self.deal(number)
        game.pause = Pause.EACH_DECISION
        for _ in range(MOST_DECISIONS):
            is_running = play_on(self.setup, self.work, game)
            yield game
            if not is_running:
                return
        pytest.fail("the game does not end")

    def finish(self, game):
        game.pause = Pause.NEVER
        play_on(self.setup, self.work, game)
        return game.results.raw.tobytes()


def secret_cards(game):
    hands = [player.hand.cards.array[: player.hand.size] for player in game.players]
    return [game.deck.array[: game.table.deck_size], *hands]


def count_the_cards(game):
    table = game.table
    secret = np.bincount(np.concatenate(secret_cards(game)), minlength=len(table.unseen))
    assert secret.tolist() == list(table.unseen)
    loose = list(table.turned_up)[: table.turned_up_count] + [table.bean] * (table.bean >= 0)
    counts = [secret, table.discard.array]
    for seat in list(table.seats)[: table.players]:
        counts += [seat.thalers.array, seat.locked_thalers.array, seat.aside.array]
        loose += list(seat.store)[: seat.stored]
        for field in seat.fields:
            if field.stew:
                loose += bits(field.stew)
            elif field.size:
                loose += [field.bean] * (field.size - field.guests) + [field.guest] * field.guests
    counts = np.array([*counts, np.bincount(np.array(loose, int), minlength=len(secret))])
    assert counts.min() >= 0
    return counts.sum(axis=0).tolist()


@pytest.mark.slow
@over([*PRINTED, *EXTREME[1:], *RANDOM[:12]])
def test_every_card_is_somewhere_after_every_step(table_rules):
    for game in Match(job_at(table_rules)).decisions():
        assert count_the_cards(game) == [bean.count for bean in game.table.rules.beans]
        if game.table.decision == Decision.HARVEST:
            check_the_stock(game.table, game.table.seats[game.table.decider])


def check_the_stock(table, seat):
    """The sets that alarms rely on are kept up bit by bit, and must fit the fields."""
    for field in bits(seat.owned):
        plot, meter = seat.fields[field], meter_of(seat, seat.fields[field])
        assert has(seat.full, field) == (plot.size >= table.rules.meters[meter].full)
        if plot.size and not plot.stew:
            purse = seat.thalers[plot.bean] + field_pays(table, seat, field) + seat.discount
            affords = table.rules.beans[plot.bean].affords
            assert not affords[min(purse, len(affords) - 1)] & ~seat.within_reach


@pytest.fixture(scope="module")
def checked_play():
    """The engine with every index checked. Checked code is meant for hooks, so lift their seals."""
    with pytest.MonkeyPatch.context() as patch:
        for record in Record.__subclasses__():
            patch.setattr(record, "sealed", False)
        return native(play, checked=True)


@pytest.mark.slow
def test_the_checked_engine_notices_a_bad_index(checked_play):
    game = Match(job_at(TableRules(PRINTED[0], 4))).deal()
    game.table.deck_size = len(game.deck) + 1
    with pytest.raises(IndexError):
        checked_play.run(game)


@over([*PRINTED, *EXTREME, *RANDOM])
def test_every_game_ends_and_no_index_leaves_its_buffer(table_rules, checked_play):
    match = Match(job_at(table_rules))
    match.setup.play = checked_play.address
    for number in range(20):
        game = match.deal(number)
        game.pause_at_turns = True
        # Each turn takes a card from a deck, which is at most the whole game's. Equal turns may
        # add a round.
        rules = game.table.rules
        for _ in range(rules.exhaustions * rules.deck_size + rules.players):
            if game.step != Step.OVER:
                play_on(match.setup, match.work, game)
        assert game.step == Step.OVER
        assert sum(result.win for result in game.results) == WIN
        assert count_the_cards(game) == [bean.count for bean in game.table.rules.beans]


def assert_plain_play_agrees(job):
    """Uncompiled play also checks every index, the strategies' included."""
    fast, plain = (
        Stepper(replace(job, plain=p)).record(1, with_tables=False) for p in (False, True)
    )
    assert (fast.error, plain.error) == (None, None)
    assert plain.events == fast.events


@pytest.mark.parametrize("strategy", HEURISTICS)
@pytest.mark.slow_unless("balanced", "basic", "shrewd")
def test_each_strategy_plays_the_same_game_compiled_and_uncompiled(strategy):
    assert_plain_play_agrees(job_at(TableRules(load_rules("cognac"), 4), [strategy]))


@over([*PRINTED, *EXTREME, *RANDOM[:6]])
@pytest.mark.slow_unless("highbohn", "effects", "random0", "random1")
def test_any_rules_give_the_same_game_compiled_and_uncompiled(table_rules):
    shorter = (
        table_rules.with_settings(["game.exhaustions=2"])
        if table_rules.rule_set in EXTREME
        else table_rules
    )
    assert_plain_play_agrees(job_at(shorter))


@over([*PRINTED, *RANDOM[:6]])
def test_a_copy_taken_at_any_decision_plays_on_to_the_same_end(table_rules):
    match, other = Match(job_at(table_rules)), Game()
    end = match.finish(match.deal())
    for game in match.decisions():
        copy(other, game)
        assert match.finish(other) == end


def shuffle_together(piles, chance):
    cards = np.concatenate(piles).tolist()
    chance.shuffle(cards)
    for pile in piles:
        pile[:], cards = cards[: len(pile)], cards[len(pile) :]


def choice_after(change, game, other):
    copy(other, game)
    change(other)
    me = other.players[other.table.decider]
    answer = ask(other.table, me)
    return me.quote.raw.tobytes() if other.table.decision == Decision.QUOTE else answer


@pytest.mark.parametrize("strategy", BUILT_IN)
@pytest.mark.slow_unless("balanced", "expert", "shrewd", "basic")
def test_reshuffling_the_secret_cards_never_changes_a_choice(strategy):
    chance, other, changed = random.Random(1), Game(), Counter()

    def secrets(game):
        me, piles = game.players[game.table.decider], secret_cards(game)
        del piles[1 + me.seat]
        shuffle_together(piles, chance)
        own_stream = me.chance.state
        seed_streams(game, chance.getrandbits(60))
        me.chance.state = own_stream

    def own_hand(game):  # shows that the comparison can tell two choices apart
        shuffle_together([secret_cards(game)[1 + game.table.decider]], chance)

    for rules in load_rules("cognac"), RANDOM[0]:
        for game in Match(job_at(TableRules(rules, 4), [strategy])).decisions():
            if game.step != Step.OVER:
                choice = choice_after(lambda game: None, game, other)
                for change in secrets, own_hand:
                    changed[change] += choice_after(change, game, other) != choice
    assert changed[secrets] == 0
    assert changed[own_hand] > 0 or strategy == "random"
