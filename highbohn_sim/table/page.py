"""All that the page of one game shows, as plain data. `report/page.py` makes it a page.

All hands and the deck are dealt afresh for each rollout, so a chance gives no secret away.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any, NotRequired, TypedDict

from highbohn_sim.compiled import bits, has
from highbohn_sim.errors import StrategyError
from highbohn_sim.game.engine.fields import meter_of, payout
from highbohn_sim.game.engine.game import WIN, Game
from highbohn_sim.game.engine.player import Signal
from highbohn_sim.game.engine.points import end_points, score, with_handicap
from highbohn_sim.game.engine.scoring import in_points
from highbohn_sim.game.engine.table import Ending, Field, Seat, Table, card_of_trigger, points_of
from highbohn_sim.game.events.sentences import (
    SCORE_PARTS,
    STAGES,
    Teller,
    by_sentence,
    game_name,
    rules_name,
    tell_outcome,
)
from highbohn_sim.game.events.transcript import Event
from highbohn_sim.game.positions.position import copy_of
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.tables import NONE, type_of
from highbohn_sim.players.loading.loader import load_built_in
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.batch import seating_of
from highbohn_sim.simulation.job import fresh_seed
from highbohn_sim.simulation.outcomes import Outcomes
from highbohn_sim.simulation.rollouts import Rollouts
from highbohn_sim.stats.estimates import Estimate
from highbohn_sim.table.steps import Moment, OneGame, heading_of, invented_texts, moments
from highbohn_sim.words import counted, listed, with_names

Parts = dict[str, Any]

FEWEST_POINTS, ROLLOUTS_A_POINT = 10, 150  # with fewer rollouts, the graph skips turns
STAND_IN = "shrewd"  # as strong as `lookahead`, which is far too slow to play out


def box_of(rule_set: RuleSet, names: Names) -> Parts:
    """The beans and the buildings that the game is played with."""
    invented = invented_texts(rule_set)
    return {
        "beans": names.beans,
        "types": [
            {"name": name, "bean": names.beans.index(rule_set.types[name].bean)}
            for name in names.types
        ],
        "cards": [
            {
                "name": rule_set.shown(name),
                "type": type_of(card),
                "rank": rule_set.rank_and_type(name)[0],
                "price": rule_set.buildings[name].price,
                "text": rule_set.describe(name),
                "is_blank": rule_set.buildings[name].is_blank,
                "is_invented": name in invented,
            }
            for card, name in names.cards.items()
        ],
    }


class TableChanges:
    """Says what each step changes on the table. For speed, it reads only seats that changed."""

    def __init__(self, game: Game, names: Names, viewer: int | None) -> None:
        """With a `viewer`, only that seat's hand is told."""
        self._viewer = viewer
        self._game, self._names, table = game, names, game.table
        self._seats = [(table.seats[n], game.players[n].hand) for n in range(table.players)]
        self._places = {card: place for place, card in enumerate(names.cards)}
        self._parts: Parts = {}
        self._seen: dict[object, object] = {}  # each seat's bytes, and the market
        self._farms: dict[object, list[Parts]] = {}  # by the bytes of a seat's fields

    def since_last(self, **more: object) -> Parts:
        """The parts of the table that differ from the last call's. `more` are further parts."""
        table = self._game.table
        parts, planter = self._middle(self._game) | more, table.planter
        if self._seen.get("market") != table.for_sale:
            self._seen["market"] = table.for_sale
            parts["for_sale"] = [self._places[card] for card in bits(table.for_sale)]
        for index, (seat, hand) in enumerate(self._seats):
            held = [table.bean] if index == planter and table.bean != NONE else []
            if self._seen.get(index) != (state := (seat.raw.tobytes(), hand.raw.tobytes(), held)):
                self._seen[index] = state
                cards = hand.cards.array[: hand.size].tolist()
                is_seen = self._viewer in (None, index)
                own = self._seat(seat, held) | {"hand": cards if is_seen else [None] * hand.size}
                parts |= {f"{index + 1} {key}": value for key, value in own.items()}
        changes = {key: part for key, part in parts.items() if self._parts.get(key, ...) != part}
        self._parts |= changes
        return changes

    def _middle(self, game: Game) -> Parts:
        table = game.table
        seats = range(table.players) if table.ending == Ending.OVER else ()
        return {
            "turn": table.turn,
            "phase": table.phase,
            "deck": table.deck_size,
            "exhausted": table.exhausted,
            "discards": sum(table.discard.array.tolist()),
            "turned_up": table.turned_up.array[: table.turned_up_count].tolist(),
            "winners": [seat + 1 for seat in seats if game.results[seat].win],
        }

    def _seat(self, seat: Seat, held: list[int]) -> Parts:
        aside = [bean for bean in bits(seat.aside_beans) for _ in range(seat.aside[bean])]
        farm = seat.index, seat.fields.raw.tobytes(), seat.owned, seat.buildings
        if farm not in self._farms:
            self._farms[farm] = [self._field(seat, field) for field in bits(seat.owned)]
        return {
            "to_plant": held + aside,
            "store": seat.store.array[: seat.stored].tolist(),
            "thalers": [[bean, n] for bean, n in enumerate(seat.thalers.array.tolist()) if n],
            "locked": seat.locked,
            "buildings": [self._places[seat.bought[n]] for n in range(seat.building_count)],
            "points": in_points(with_handicap(seat, score(self._game.table, seat))),
            "fields": self._farms[farm],
        }

    def _field(self, seat: Seat, field: int) -> Parts:
        table, plot = self._game.table, seat.fields[field]
        beans = range(table.rules.kinds) if has(seat.reserved, field) else ()
        return {
            "name": self._names.fields[field],
            "only": next((bean for bean in beans if has(seat.reserved_for[bean], field)), None),
            "is_stew": plot.stew != 0,
            "cards": _piles(plot),
            **(_pay(table, seat, plot) if plot.size else {}),
        }


def _piles(plot: Field) -> list[list[int]]:
    """Each is a bean and its count."""
    if plot.stew:
        return [[bean, 1] for bean in bits(plot.stew)]
    piles = [plot.bean, plot.size - plot.guests], [plot.guest, plot.guests]
    return [pile for pile in piles if pile[1]]


def _pay(table: Table, seat: Seat, plot: Field) -> Parts:
    """What the field pays now, and the next size that pays more, with its pay."""
    meter = meter_of(seat, plot)
    pays = payout(table, seat, meter, plot.size)
    sizes = range(plot.size + 1, table.rules.meters[meter].full + 1)
    larger = ([size, payout(table, seat, meter, size)] for size in sizes)
    return {"pays": pays, "next": next((each for each in larger if each[1] > pays), None)}


_IDLE = "phase", "turn", "turn_up", "veto"  # events that change nobody's points
_PHASES = {
    1: "Seat {} takes the front card of its hand, to plant it.",
    2: "Seat {} is to turn up cards and trade.",
    3: "The trading is over. What was traded or kept must be planted.",
    4: "Seat {} is to draw.",
}


class Told(TypedDict):
    text: str
    seats: NotRequired[list[int]]
    secret: NotRequired[str]  # what those seats hear in place of the text


class StepTeller:
    """Tells each step's events in sentences, and follows the chapter that the game is in."""

    def __init__(self, seats: list[str], rule_set: RuleSet) -> None:
        self._seats, self._rule_set, self._names = seats, rule_set, Names.of(rule_set)
        self._teller = Teller(invented_texts(rule_set), rule_set.game.equal_turns)
        self._scoring: dict[tuple[int, str], float] = {}  # by seat and source
        self._turn = self.active = 0
        self.chapter = "The deal"

    def tell(self, events: list[Event], table: Table) -> list[Told]:
        told = [each for group in by_sentence(events) for each in self._tell(group, events)]
        told = told or [{"text": self._aside(events[-1])}]
        moves_points = not self._scoring or any(each["event"] not in _IDLE for each in events)
        return told + [{"text": text} for text in (self._points(table) if moves_points else ())]

    def _points(self, table: Table) -> Iterator[str]:
        """The changes that no event tells: of the bonus, and of what cards will score."""
        for index in range(table.players):
            for source, points in self._sources(table, table.seats[index]).items():
                if points != (before := self._scoring.get((index, source), 0)):
                    now = (
                        f"now scores {points:g}, and not {before:g}"
                        if before
                        else f"scores {points:g}"
                    )
                    yield f"Seat {index + 1} {now}, {source}."
                self._scoring[index, source] = points

    def _sources(self, table: Table, seat: Seat) -> dict[str, float]:
        sources = {"by its handicap": seat.handicap}
        for card in bits(seat.buildings):
            sources[f"for owning the {self._names.cards[card]}"] = points_of(table, card)
        sources["as the bonus for its number of buildings"] = table.rules.bonus[seat.building_count]
        for place in range(seat.trigger_count):
            source = f"by the ability of the {self._names.cards[card_of_trigger(seat, place)]}"
            sources[source] = sources.get(source, 0) + end_points(table, seat, place)
        return sources

    def _aside(self, event: Event) -> str:
        """For a step with only events that the story leaves out."""
        if event["event"] == "ability":
            return f"Seat {event['seat']} uses the {event['card']}."
        return _PHASES[event["phase"]].format(self.active)

    def _tell(self, group: list[Event], events: list[Event]) -> list[Told]:
        event = group[0]
        if news := self._new_chapter(event, events):
            return [{"text": news}]
        if event["event"] == "shuffle" and not self._turn:
            return [{"text": "The cards are dealt."}]
        sentences = self._teller.tell(group)
        if in_public := _in_public(group):
            text = f"Seat {event['seat']} {in_public}."
            seats = [event[key] for key in ("seat", "from", "partner") if key in event]
            seats = seats[:1] if event["event"] == "reorder" else seats  # whose "from" is a place
            return [{"text": text, "seats": seats, "secret": " ".join(sentences)}]
        return [{"text": sentence} for sentence in sentences]

    def _new_chapter(self, event: Event, events: list[Event]) -> str | None:
        match event["event"]:
            case "turn":
                self._turn, self.active = self._turn + 1, event["seat"]
                self.chapter = f"Turn {self._turn}: seat {self.active}"
                return f"Seat {self.active} ({self._seats[self.active - 1]}) begins its turn."
            case "ending":
                self.chapter, self.active = STAGES[event["stage"]], 0
                return f"{self.chapter}."
            case "winners":
                self.chapter = "The scores"
                return tell_outcome(
                    [each for each in events if each["event"] == "score"], event, self._rule_set
                )
        return None


def _as_heard(told: Told, seat: int) -> Told:
    return {"text": told["secret"] if seat in told.get("seats", ()) else told["text"]}


def _in_public(group: list[Event]) -> str | None:
    """What the others see of a move whose cards they do not."""
    event = group[0]
    match event["event"]:
        case "draw":
            cause = f", by the {event['card']}" if "card" in event else ""
            return f"draws {counted(len(group), 'card')}{cause}"
        case "steal":
            cards = counted(len(group), "card")
            return f"steals {cards} from seat {event['from']}, by the {event['card']}"
        case "peek":
            choice = "puts it at the bottom" if event["buried"] else "leaves it there"
            return f"looks at the top card of the deck and {choice}"
        case "veto":
            return f"turns down a deal with seat {event['partner']}"
        case "reorder":
            return "moves a card within its hand"
        case "order_draw":
            return "puts the cards that it drew in order"
    return None


def score_rows(events: list[Event]) -> list[list[object]]:
    """Each part that anyone scored, with its figure for each seat, and then the totals."""
    scores = [event for event in events if event["event"] == "score"]
    parts = SCORE_PARTS[: SCORE_PARTS.index("score") + 1]
    return [
        [part.capitalize(), *(score[part] for score in scores)]
        for part in parts
        if part == "score" or any(score[part] for score in scores)
    ]


def chances_of(game: Game, rollouts: Rollouts, seed: int, count: int) -> list[float]:
    """Each seat's win share in so many rollouts, as one who sees no hand would deal them."""
    endings = rollouts.endings(game, NONE, [lambda _: None], seed, range(count))
    seats = (
        Outcomes(endings[:, 0, seat], game.table.players) for seat in range(game.table.players)
    )
    return [outcomes.win_share().value for outcomes in seats]


def stand_in_for(recipe: Recipe) -> Recipe:
    return load_built_in(STAND_IN) if recipe.kind == "lookahead" else recipe


@dataclass(frozen=True)
class MarkedMistake:
    step: int
    seat: int  # from 1. The text may tell of its hand, so other seats' views leave it out.
    text: str
    kind: str  # the hook that answers such a question
    loss: Estimate
    advice: str  # a command


class PageContent:
    """The `data` of a game's page. The chances and the mistakes take time, so they are added."""

    def __init__(self, game: OneGame, signal: Signal, is_live: bool = False) -> None:
        """A live one waits for its person's moves, and holds only what that seat may know."""
        job, number = self._job, self._number = game.job, game.number
        self.person, self._signal = game.person if is_live else None, signal
        self.waiting: Moment | None = None
        self.events: list[Event] = []  # so far, secrets included
        self._stops, self._told = moments(game, signal, self.person), 0
        self._table: TableChanges | None = None
        rule_set, players = job.table_rules.rule_set, job.table_rules.players
        heading, names = heading_of(job, number), Names.of(rule_set)
        self._teller = StepTeller(heading["seats"], rule_set)
        self._own_names = rule_set.own_names
        self._turns: list[tuple[int, Game]] = []  # each as it begins, with its step
        self._outcome: list[dict[str, Any]] = []
        self.data: dict[str, Any] = box_of(rule_set, names) | {
            "title": game_name(heading),
            "facts": f"{players} players, by the rules {rules_name(heading)}",
            "command": game.command,
            "seats": heading["seats"],
            "passes": rule_set.game.exhaustions[players],
            "steps": [],
            "scores": [],
            "chances": [],
            "chances_note": "This page has none.",
            "mistakes": [],
            "is_judged": False,
            "mistakes_note": "None were looked for. To have the expert look:",
        }
        self.follow()

    def follow(self) -> None:
        """As far as the game goes. One that a strategy breaks off is shown as far as it got."""
        try:
            self.waiting = self._follow()
        except StrategyError:
            if self.person or not self.data["steps"]:
                raise
            self.data["steps"][-1]["told"].append({"text": "The game breaks off here."})

    def _follow(self) -> Moment | None:
        teller, viewer = self._teller, self.person.seat if self.person else None
        for moment in self._stops:
            self.events = moment.events
            if moment.is_waiting:
                return moment
            if not moment.is_new:
                continue
            game, events, self._told = moment.game, moment.events[self._told :], len(moment.events)
            sentences = with_names(teller.tell(events, game.table), self._own_names)
            if viewer is not None:
                sentences = [_as_heard(each, viewer + 1) for each in sentences]
            self._table = self._table or TableChanges(game, moment.notation.names, viewer)
            changes = self._table.since_last(chapter=teller.chapter, active=teller.active)
            self.data["steps"].append({"told": sentences, "changes": changes})
            if changes.get("turn"):
                self._turns.append((moment.step, copy_of(game)))
            if changes.get("winners"):
                self.data["scores"] = score_rows(events)
                shares = [game.results[seat].win / WIN for seat in range(game.table.players)]
                self._outcome = [{"step": moment.step, "shares": shares}]
        return None

    def add_chances(
        self, count: int, jobs: int = 1, on_played: Callable[[int], None] = lambda _: None
    ) -> None:
        """From about so many rollouts in all."""
        job, points = self._job, max(count // ROLLOUTS_A_POINT, FEWEST_POINTS)
        turns = self._turns[:: math.ceil(len(self._turns) / points) or 1]
        each = max(count // max(len(turns), FEWEST_POINTS), 1)
        seated = [job.entrants[entrant] for entrant in seating_of(job, self._number)]
        seats, seed = list(map(stand_in_for, seated)), fresh_seed(job.seed, "chances", self._number)
        try:
            rollouts = Rollouts(job.table_rules, seats, None, jobs, self._signal, on_played)
            chances = [(step, chances_of(game, rollouts, seed, each)) for step, game in turns]
        except StrategyError:
            self.data["chances_note"] = "This page has none, since a strategy failed in a playout."
            return
        self.data["chances"] = [
            {"step": step, "shares": [round(share, 3) for share in shares]}
            for step, shares in chances
        ] + self._outcome
        where = "each turn" if len(turns) == len(self._turns) else f"{len(turns)} of the turns"
        slow = {real.name for real, seat in zip(seated, seats, strict=True) if real is not seat}
        self.data["chances_note"] = (
            f"From the start of {where}, the game was played out {each:,} times by these "
            "strategies, with all hands and the deck dealt afresh. So the chances hold no secret, "
            f"and each is good to about {math.ceil(100 / math.sqrt(each))} points in a hundred."
            + (f" For speed, {STAND_IN} stood in for {listed(sorted(slow))}." if slow else "")
        )

    def add_mistakes(self, mistakes: Iterable[MarkedMistake], note: str) -> None:
        """The note says who found them, and how."""
        in_order = sorted(dict.fromkeys(mistakes), key=lambda each: (each.step, each.seat))
        found = with_names([asdict(each) for each in in_order], self._own_names)
        self.data |= {"mistakes": found, "is_judged": True, "mistakes_note": note}
