"""Events as sentences, and a whole game as a player would tell it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from highbohn_sim.game.events.transcript import Event
from highbohn_sim.game.positions.view import View, seat_lines, tell_winners, with_counts, wrap
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.game.rules.limits import MAX_DECK
from highbohn_sim.words import counted, listed, with_names

STAGES = {
    "last_call": "Last chance to harvest and buy",
    "final_harvest": "Final harvest",
    "last_round": "Last buying round",
}
SCORE_PARTS = ("cash", "tipi", "buildings", "bonus", "extra", "handicap", "score", "hand")
RARE_PARTS = "extra", "handicap"


class Teller:
    """Tells events. It follows the fields, since a harvest's event does not say what grew there."""

    def __init__(self, texts: Mapping[str, str] | None = None, equal_turns: bool = False) -> None:
        """`texts` are read out when their cards are bought."""
        self._texts, self._equal_turns = texts or {}, equal_turns
        self._fields: dict[tuple[int, str], list[str]] = defaultdict(list)

    def tell(self, events: list[Event], marked: str | None = None) -> Iterator[str]:
        for event, *more in by_sentence(events, marked):
            beans = [each["bean"] for each in (event, *more) if "bean" in each]
            if deed := self._deed(event, beans):
                yield f"Seat {event['seat']} {deed}."
            elif news := _news(event, self._equal_turns):
                yield news
            if event["event"] == "buy" and event["card"] in self._texts:
                yield f'The card reads: "{self._texts[event["card"]]}"'

    def _deed(self, event: Event, beans: list[str]) -> str | None:
        """What a seat did."""
        match event["event"]:
            case "plant":
                self._fields[event["seat"], event["field"]] += beans
                return _planting(event, _some(beans))
            case "harvest":
                return _harvest(event, self._fields.pop((event["seat"], event["field"])))
            case "turn_up":
                return f"turns up {_some(beans)}"
            case "draw":
                cause = f", by the {event['card']}" if "card" in event else ""
                return f"draws {listed(beans, MAX_DECK)}{cause}"
            case "take":
                thalers = _thalers(Counter(beans))
                return f"takes {thalers} from the discard pile, by the {event['card']}"
            case "pay":
                return f"pays {_thalers(Counter(beans))}, by the {event['card']}"
            case "discard":
                return f"discards {_some(beans)}, by the {event['card']}"
            case "steal":
                return f"steals {_some(beans)} from seat {event['from']}, by the {event['card']}"
            case "keep":
                self._fields[event["seat"], event["field"]] += beans
                return f"keeps {_some(beans)} in the field, by the {event['card']}"
            case "trade" if event["give"]:
                give, take, partner = _lot(event["give"]), event["take"], event["partner"]
                if take:
                    return f"gives {give} for seat {partner}'s {_lot(take, article=False)}"
                return f"gives {give} to seat {partner}"
            case "veto":
                give, take = (_some(event[lot]) or "nothing" for lot in ("give", "take"))
                return f"refuses to give {give} to seat {event['partner']} for {take}"
        return _use_of_buildings(event)


def by_sentence(events: list[Event], marked: str | None = None) -> Iterator[list[Event]]:
    """The events in groups, each of which is told in one sentence."""
    heard = (e for e in events if e["event"] != "ability" or e["card"] == marked)
    return (list(group) for _, group in groupby(heard, key=_sentence_key))


def _sentence_key(event: Event) -> object:
    if event["event"] in ("turn_up", "draw", "take", "pay", "discard", "steal", "keep"):
        return event["event"], event["seat"], event.get("card"), event.get("from")
    return event if event["event"] == "plant" else object()


def _use_of_buildings(event: Event) -> str | None:
    match event["event"]:
        case "buy":
            return f"buys the {event['card']} for {counted(event['price'], 'thaler')}"
        case "points":
            verb = "scores" if event["points"] > 0 else "loses"
            return f"{verb} {counted(abs(event['points']), 'point')}, by the {event['card']}"
        case "third_field":
            return f"buys a third field for {_thalers(event['paid'])}"
        case "toll" if event["locked"] and event["from"] == event["seat"]:
            return f"owns the {event['card']}, so it keeps the toll"
        case "toll":
            payer = "its own" if event["from"] == event["seat"] else f"seat {event['from']}'s"
            thaler = _thalers({event["bean"]: 1}, event["locked"])
            return f"takes {thaler} from {payer} harvest, by the {event['card']}"
        case "peek":
            choice = "puts it at the bottom" if event["buried"] else "leaves it there"
            return f"sees {_some([event['bean']])} on top of the deck and {choice}"
        case "reorder":
            return f"moves card {event['from']} of its hand to place {event['to']}"
        case "order_draw":
            return f"puts them in the order {', '.join(event['cards'])}"
        case "name_type":
            return f"names the {event['type']}: the others have one last chance to buy it"
    return None


def _news(event: Event, equal_turns: bool) -> str | None:
    match event["event"]:
        case "trade":
            return f"Seat {event['partner']} gives {_lot(event['take'])} to seat {event['seat']}."
        case "exhausted" if event["final"] and equal_turns:
            return f"The deck runs out (exhaustion {event['count']}). This round is the last."
        case "exhausted" if event["final"]:
            return "The deck runs out for the last time."
        case "exhausted":
            return f"The deck runs out (exhaustion {event['count']})."
        case "shuffle":
            return f"The discards make a new deck of {counted(len(event['deck']), 'card')}."
        case "close_type":
            return f"Any {event['type']} that is left goes out of the game."
        case "ability":
            return f">>> Seat {event['seat']} uses the {event['card']}."
    return None


def _planting(event: Event, beans: str) -> str:
    field = f"its {event['field']} field"
    return {
        "plain": f"plants {beans} on {field}",
        "guest": f"plants {beans} as a guest on {field}",
        "stew": f"adds {beans} to a stew on {field}",
        "store": f"puts {beans} in its store",
    }[event["as"]]


def _harvest(event: Event, beans: list[str]) -> str:
    crop = (
        f"a stew of {len(beans)}"
        if event["locked"]
        else listed(with_counts(Counter(beans)), MAX_DECK)
    )
    thalers, is_plain = event["thalers"], len(set(beans)) == 1
    if thalers and (is_plain or event["locked"]):
        noun = "locked thaler" if event["locked"] else "thaler"
        return f"harvests {crop} for {counted(sum(thalers.values()), noun)}"
    return f"harvests {crop} for {_thalers(thalers)}"


def _thalers(counts: dict[str, int], locked: bool = False) -> str:
    if not counts:
        return "nothing"
    if locked:
        return counted(sum(counts.values()), "locked thaler")
    return f"{listed(with_counts(counts), MAX_DECK)} thaler" + "s" * (sum(counts.values()) > 1)


def _some(cards: Iterable[str], article: bool = True) -> str:
    """As in "2 red and a soy"."""

    def phrase(card: str, count: int) -> str:
        if count > 1:
            return f"{count} {card}"
        return f"{'an' if card[0].lower() in 'aeiou' else 'a'} {card}" if article else card

    return listed([phrase(*each) for each in Counter(cards).items()], MAX_DECK)


def _lot(cards: list[Event], article: bool = True) -> str:
    origins = {"hand": "", "turned_up": "turned-up ", "store": "stored "}
    return _some((origins[card["from"]] + card["bean"] for card in cards), article)


@dataclass
class Replay:
    """A game as it was recorded."""

    data: dict[str, Any]  # what `--json` prints
    rule_set: RuleSet
    # The table after the deal, after each turn, and as the game ends or breaks off.
    tables: list[View] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)  # of the cards that are not as printed
    error: BaseException | None = None  # a strategy's, which cut the game short

    @property
    def events(self) -> list[Event]:
        return list(self.data["events"])


def narrate(replay: Replay, marked: str | None, names: Mapping[str, str]) -> Iterator[str]:
    """The lines of the story. Each use of the `marked` card's ability is pointed out."""
    texts = {names.get(card, card): text for card, text in replay.texts.items()}
    replay, marked = with_names((replace(replay, texts=texts), marked), names, but=("rule_set",))
    yield from _heading(replay)
    teller, (_, *chapters) = (
        Teller(replay.texts, replay.rule_set.game.equal_turns),
        _chapters(replay.events),
    )
    tables, turn = iter(replay.tables), 0
    yield from _table(next(tables))
    for opening, *events in chapters:
        if opening["event"] == "turn":
            turn, seat = turn + 1, opening["seat"]
            yield from ("", f"Turn {turn}: seat {seat} ({replay.data['seats'][seat - 1]})")
        elif opening["event"] == "ending":
            yield from ("", STAGES[opening["stage"]])
        else:
            yield from _scores(replay, [opening, *events])
            continue
        sentences = list(teller.tell(events, marked))
        for sentence in sentences or ([] if replay.error else ["Nothing happens."]):
            yield from wrap(sentence, "  ", "    ")
        if opening["event"] == "turn" or opening["stage"] == "last_round":
            yield from _table(next(tables, replay.tables[-1]))
    if replay.error:
        yield from ("", "The game breaks off here.")


def _chapters(events: list[Event]) -> list[list[Event]]:
    """The deal, each turn, each stage of the ending, and the scores."""
    chapters: list[list[Event]] = [[]]
    for event in events:
        kind = event["event"]
        if kind in ("turn", "ending") or (kind == "score" and event["seat"] == 1):
            chapters.append([])
        chapters[-1].append(event)
    return chapters


def game_name(heading: dict[str, Any]) -> str:
    which = f"Game {heading['game']}" if heading["game"] else f"Deal {heading['deal']}"
    return f"{which} of seed {heading['seed']}"


def rules_name(heading: dict[str, Any]) -> str:
    return " with ".join(filter(None, [heading["rules"], ", ".join(heading["settings"])]))


def _heading(replay: Replay) -> Iterator[str]:
    data = replay.data
    yield from wrap(f"{game_name(data)}, by the rules {rules_name(data)}.")
    seats = [f"{name} in seat {seat}" for seat, name in enumerate(data["seats"], 1)]
    yield from wrap(f"The players are {listed(seats)}.")


def _table(table: View) -> Iterator[str]:
    yield ""
    yield from seat_lines(table, indent="    ")
    discards = counted(sum(table["discard"].values()), "discard")
    yield f"    {counted(len(table['deck']), 'card')} in the deck, {discards}"


def _scores(replay: Replay, events: list[Event]) -> Iterator[str]:
    *scores, winners = events
    parts = [part for part in SCORE_PARTS if part not in RARE_PARTS or any(s[part] for s in scores)]
    room = 11 if len(parts) == len(SCORE_PARTS) else 15  # for a name
    yield from ("", f"{'Scores':{room + 11}}" + "  ".join(part.capitalize() for part in parts))
    for score, name in zip(scores, replay.data["seats"], strict=True):
        figures = "  ".join(f"{score[part]:>{len(part)}}" for part in parts)
        yield f"  Seat {score['seat']}  {name:{room}.{room}} {figures}"
    yield from ("", tell_outcome(scores, winners, replay.rule_set))


def tell_outcome(scores: list[Event], winners: Event, rule_set: RuleSet) -> str:
    best = max(score["score"] for score in scores)
    tied = {score["seat"]: score["hand"] for score in scores if score["score"] == best}
    told = tell_winners(winners["seats"])
    if len(tied) == len(winners["seats"]):
        return told
    hands = listed(f"seat {seat} holds {hand}" for seat, hand in tied.items())
    by_hands = rule_set.rulings.tie_break == "cards_in_hand"
    rule = f"the most cards in hand win, and {hands}" if by_hands else "the later seat wins"
    return f"{told} The tie-break decides: {rule}."
