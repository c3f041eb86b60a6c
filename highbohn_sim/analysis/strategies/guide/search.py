"""Finding the rules of thumb: racing the ways to change the list, and keeping those that gain."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from highbohn_sim.analysis.sections.claims import known
from highbohn_sim.players.beginner.thumb_rules import Rule, RuleOfThumb
from highbohn_sim.players.loading.loader import with_rules
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.duels import DuelTally, duel_job, games_of, play_duels
from highbohn_sim.simulation.job import TableRules, fresh_seed
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.simulation.sequential import Heat, race
from highbohn_sim.stats.estimates import mean, ratio

Guide = tuple[RuleOfThumb, ...]
Change = Guide  # rules to add, or to list with other figures

SWEEPS = 6
SWEEP_GAMES = 36  # times those of one figure, about
SEARCH_GAMES = SWEEPS * SWEEP_GAMES
TRIALS = 96  # lists with other points, in one refit
NEW_RULES = 3  # in one sweep, since each changes what the others are worth
LEAST_GAIN = 0.04  # thalers a game, for a new figure
_POINTS = "points", "also"
LISTS = [rule for rule in Rule if rule.takes_cards]
RENT = 0.1  # that a rule must earn to have a place
# A count that values beans more must also value one's own cards more, or it overpays. No search by
# single rules finds such a count, so this one is a candidate too. Each rule must earn its place.
A_WHOLE_COUNT: Change = (
    RuleOfThumb(rule="no same bean"),
    RuleOfThumb(rule="own turn", points=3, also=8),
    RuleOfThumb(rule="hand cards", points=3, also=1, count=1),
    RuleOfThumb(rule="rare beans", points=4, also=1, count=14),
    RuleOfThumb(rule="crops", points=2, also=1),
    RuleOfThumb(rule="welcome", points=6, also=3, count=1),
)


@dataclass
class GuideSearch:
    runner: Runner
    table_rules: TableRules
    beginner: Recipe
    rival: Recipe  # a good player, at whose table the rules are scored
    seed: int
    games: int  # for each candidate in a last heat
    played: int = 0

    def find(self, most_rules: int) -> Guide:
        """The list may grow too long in a sweep, so that a better rule can push a worse one out."""
        guide: Guide = ()
        for sweep in self.runner.progress.parts(range(3, SWEEPS + 3)):  # longer lists take longer
            task = f"Trying rules, round {sweep + 1} of {SWEEPS}"
            self.runner.progress.begin(task, SWEEP_GAMES * self.games)
            better = self._sweep(guide, sweep, seed := fresh_seed(self.seed, "sweep", sweep))
            better = self._refitted(better, fresh_seed(seed, "refit"))
            if len(better) > most_rules or sweep == SWEEPS - 1:
                better = self._pruned(better, most_rules, fresh_seed(seed, "pruning"))
            if self.runner.stopped:
                break
            guide = better
        return guide[:most_rules]

    def follower(self, guide: Guide) -> Recipe:
        return with_rules(self.beginner, guide)

    def _sweep(self, guide: Guide, number: int, seed: int) -> Guide:
        """The changes that win the race are made one after another, while each still gains."""

        def play(changes: list[Change], heat: Heat) -> list[float]:
            guides = [changed(guide, each) for each in changes]
            return self._margins(guides, fresh_seed(seed, heat.name), heat.games)

        def best_first(results: list[tuple[Change, float]]) -> Iterator[Change]:
            """Only the best figures of each rule go on."""
            best: dict[object, Change] = {}
            for change, _ in sorted(results, key=lambda result: -result[1]):
                best.setdefault((change[0].rule, str(change[0].cards)), change)
            return iter(best.values())

        heats = Heat("first", self.games // 16 + 1), Heat("second", self.games // 4 + 1, 20)
        changes = [(rule,) for rule in self._rules(guide, number)] + [A_WHOLE_COUNT] * (not guide)
        if guide and number == SWEEPS - 1:  # amendments gain too little to show in short heats
            heats = Heat("first", self.games // 4 + 1), Heat("second", self.games, 8)
            every = (rule for turn in range(len(LISTS)) for rule in self._rules(guide, turn))
            amending = (rule for rule in every if _place_of(rule) in map(_place_of, guide))
            changes = list({str(rule): (rule,) for rule in amending}.values())
        finalists = list(best_first(race(changes, heats, play, best_first)[-1]))
        start, (margin,) = guide, self._margins([guide], seed, self.games)
        for change in finalists[:8]:
            candidate = changed(guide, tuple(_on_top(rule, start, guide) for rule in change))
            is_new = len(candidate) > len(guide)
            if len(candidate) <= len(start) + NEW_RULES or guide == start:
                (own,) = self._margins([candidate], seed, self.games)
                gains = own - margin > (RENT if is_new else LEAST_GAIN)
                if gains and self._holds_among_followers(candidate, guide, seed):
                    guide, margin = candidate, own
        return guide

    def _pruned(self, guide: Guide, most_rules: int, seed: int) -> Guide:
        while guide and not self.runner.stopped:
            shorter = [without(guide, each) for each in guide]
            whole, *margins = self._margins([guide, *shorter], seed, self.games)
            if len(guide) <= most_rules and whole - max(margins) > RENT:
                break
            guide = shorter[margins.index(max(margins))]
        return guide

    def _refitted(self, guide: Guide, seed: int) -> Guide:
        """All points are varied at once, so that every game tells something of each."""
        places = [(n, key) for n, rule in enumerate(guide) for key in _POINTS if getattr(rule, key)]
        if not places:
            return guide
        steps = np.random.default_rng(seed).choice([-1, 0, 0, 1], (TRIALS // 2, len(places)))
        steps = np.concatenate([steps, -steps])
        trials = [_stepped(guide, places, each) for each in steps]
        margins = np.array(self._margins(trials, seed, 4 * self.games // TRIALS + 1))
        # Rounded, since the last digits differ between processors.
        slopes = np.linalg.lstsq(steps, margins - margins.mean())[0].round(6)
        stepped = _stepped(guide, places, np.sign(slopes) * (abs(slopes) > LEAST_GAIN))
        # Whole points make cliffs, so steps that each gain may lose together.
        before, after = self._margins(
            [guide, stepped], fresh_seed(seed, "check"), self.games // 2 + 1
        )
        return stepped if after > before else guide

    def _rules(self, guide: Guide, sweep: int) -> Iterator[RuleOfThumb]:
        """Each rule that is not listed, and each listed one with another count.

        The lists of cards, with one card more or less, are so many that they take turns.
        """
        listed = {each.code: each for each in guide}
        cards = list(self.table_rules.rule_set.buildings)
        for code in Rule:
            now = listed.get(code)
            if code is LISTS[sweep % len(LISTS)]:
                own = set(now.cards or () if now else ())
                toggled = ([each for each in cards if each in own ^ {card}] for card in cards)
                yield from (RuleOfThumb(rule=code.word, cards=each) for each in toggled if each)
            elif now:
                others = (count for count in code.kind.counts if count != now.count)
                yield from (now.model_copy(update={"count": count}) for count in others)
            elif not code.takes_cards:
                figures = {key: values for key, values in code.figures.items() if values}
                for values in product(*figures.values()):
                    yield RuleOfThumb(rule=code.word).model_copy(
                        update=dict(zip(figures, values, strict=True))
                    )

    def _margins(self, guides: Sequence[Guide], seed: int, games: int) -> list[float]:
        others, table = self.table_rules.players - 1, self.table_rules
        duels, games = ([self.follower(guide)] for guide in guides), games + -games % table.players
        tallies = play_duels(self.runner, table, seed, duels, [self.rival] * others, games)
        self.played += games_of(tallies)
        return [ratio(tally.contenders[0].margin, others) or 0.0 for tally in tallies]

    def _holds_among_followers(self, candidate: Guide, guide: Guide, seed: int) -> bool:
        """Among its equals a follower's margin is 0, so no second game is needed."""
        others = self.table_rules.players - 1
        job = duel_job(
            self.table_rules, seed, [self.follower(candidate)], [self.follower(guide)] * others
        )
        played = self.runner.play_one(job, self.games // 4 + 1)
        self.played += played.games
        margin = mean(played.totals.read(DuelTally).contenders[0].margin, others)
        return bool(played.games) and known(margin).high >= 0


def _stepped(guide: Guide, places: Sequence[tuple[int, str]], steps: Iterable[float]) -> Guide:
    """No points become 0, which would leave half a sentence that says nothing."""
    rules = list(guide)
    for (place, key), step in zip(places, steps, strict=True):
        points = getattr(rules[place], key)
        rules[place] = rules[place].model_copy(update={key: points + int(step) or points})
    return tuple(rules)


def changed(guide: Guide, change: Change) -> Guide:
    """With each of these rules in the place of its namesake, or else at the end."""
    return tuple({_place_of(each): each for each in (*guide, *change)}.values())


def _place_of(rule: RuleOfThumb) -> str:
    """The ways to spare a field overlap, so a better one must take the place of a worse."""
    return "spare" if rule.rule.startswith("spare") else rule.rule


def without(guide: Guide, rule: RuleOfThumb) -> Guide:
    return tuple(each for each in guide if each != rule)


def _on_top(change: RuleOfThumb, start: Guide, guide: Guide) -> RuleOfThumb:
    """The change, with its one card added to or dropped from the list as it now stands."""
    then, now = (
        {c for r in g if r.rule == change.rule for c in r.cards or ()} for g in (start, guide)
    )
    cards = sorted(now ^ then ^ set(change.cards or ()))
    return change.model_copy(update={"cards": cards}) if cards else change
