"""Ways to break a legal game under house rules, in the manner of `sabotage.py`."""

from functools import partial
from itertools import pairwise

from tests.referee.sabotage import change, drop, find, insert_after, next_seat, stage

SABOTAGES = {}
EFFECT_EVENTS = ("points", "take", "toll", "draw", "pay", "discard", "steal", "keep")


def sabotage(function):
    SABOTAGES[function.__name__] = function
    return function


def by_an_effect(event):
    return event["event"] in EFFECT_EVENTS and "card" in event


def another_kind(event):
    return {"bean": "kind1" if event["bean"] == "kind0" else "kind0"}


def double(game, kind):
    index = find(game, kind, by_an_effect)
    return index is not None and insert_after(game, index, dict(game["events"][index]))


def swap(game, suit):
    """Exchanges the first two neighbouring events that suit."""
    events = game["events"]
    told = [index for index, event in enumerate(events) if event["event"] != "ability"]
    for a, b in pairwise(told):
        if suit(events[a], events[b]):
            events[a], events[b] = events[b], events[a]
            return True
    return False


def swap_effects(game, differ):
    return swap(game, lambda a, b: by_an_effect(a) and by_an_effect(b) and differ(a, b))


def keep_after(game, suits):
    """A seat that has kept a bean before also keeps one at a harvest that suits."""
    cards = {}
    for index, event in enumerate(game["events"]):
        if event["event"] == "keep":
            cards[event["seat"]] = event
        elif event["event"] == "harvest" and event["seat"] in cards and suits(index, event):
            return insert_after(game, index, cards[event["seat"]] | {"field": event["field"]})
    return False


def move_a_point(game, source, target):
    """The score itself stays right."""
    return change(
        game, "score", lambda e: {source: e[source] - 1, target: e[target] + 1}, lambda e: e[source]
    )


# Triggered effects


@sabotage
def dropped_points(game):
    return drop(game, "points")


@sabotage
def doubled_points(game):
    return double(game, "points")


@sabotage
def points_of_the_wrong_sign(game):
    return change(game, "points", lambda event: {"points": -event["points"]})


@sabotage
def points_for_another_seat(game):
    return change(game, "points", lambda event: {"seat": next_seat(game, event["seat"])})


@sabotage
def points_before_their_moment(game):
    index = find(game, "points")
    return index is not None and insert_after(
        game, find(game, "turn") - 1, game["events"].pop(index)
    )


@sabotage
def points_from_another_card(game):
    return change(game, "points", lambda _: {"card": "1 Bank"})


@sabotage
def dropped_take(game):
    return drop(game, "take")


@sabotage
def doubled_take(game):
    return double(game, "take")


@sabotage
def take_of_another_bean(game):
    return change(game, "take", another_kind)


@sabotage
def toll_told_as_a_take(game):
    return change(game, "toll", lambda _: {"event": "take"})


@sabotage
def doubled_effect_draw(game):
    return double(game, "draw")


@sabotage
def effect_draw_without_its_card(game):
    index = find(game, "draw", by_an_effect)
    return index is not None and bool(game["events"][index].pop("card"))


@sabotage
def own_draw_told_as_an_effect(game):
    return change(game, "draw", lambda _: {"card": "1 Type0"}, lambda e: not by_an_effect(e))


@sabotage
def seats_effects_out_of_order(game):
    return swap_effects(game, lambda a, b: a["seat"] != b["seat"])


@sabotage
def cards_effects_out_of_order(game):
    return swap_effects(game, lambda a, b: a["seat"] == b["seat"] and a["card"] != b["card"])


@sabotage
def one_cards_effects_out_of_order(game):
    return swap_effects(game, lambda a, b: a["card"] == b["card"] and a["event"] != b["event"])


@sabotage
def wrong_price(game):
    return change(game, "buy", lambda event: {"price": event["price"] + 1})


@sabotage
def points_counted_as_buildings(game):
    return move_a_point(game, "extra", "buildings")


@sabotage
def effect_before_its_planting(game):
    return swap(game, lambda a, b: a["event"] == "plant" and by_an_effect(b))


@sabotage
def effect_put_off_to_the_next_turn(game):
    return swap(game, lambda a, b: by_an_effect(a) and b["event"] == "turn")


# Paying, discarding, stealing and keeping

for kind in "pay", "discard", "steal", "keep":
    SABOTAGES[f"dropped_{kind}"] = partial(drop, kind=kind)
    SABOTAGES[f"doubled_{kind}"] = partial(double, kind=kind)
    SABOTAGES[f"{kind}_of_another_bean"] = partial(change, kind=kind, new_values=another_kind)


@sabotage
def another_seat_pays(game):
    return change(game, "pay", lambda event: {"seat": next_seat(game, event["seat"])})


@sabotage
def another_seat_discards(game):
    return change(game, "discard", lambda event: {"seat": next_seat(game, event["seat"])})


@sabotage
def theft_from_another_seat(game):
    return change(game, "steal", lambda event: {"from": next_seat(game, event["from"])})


@sabotage
def theft_from_beyond_the_hand(game):
    return change(game, "steal", lambda _: {"place": 400})


@sabotage
def stolen_card_ordered_by_the_bank(game):
    events = game["events"]
    for index, event in enumerate(events):
        if event["event"] == "steal":
            rest = (e for e in events[index:] if e["event"] in ("order_draw", "phase"))
            order = next(rest, {})
            if order.get("seat") == event["from"]:
                order["cards"] = [*order["cards"], event["bean"]]
                return True
    return False


@sabotage
def bean_kept_on_another_field(game):
    return change(game, "keep", lambda e: {"field": "second" if e["field"] == "first" else "first"})


@sabotage
def bean_of_a_stew_kept(game):
    return keep_after(game, lambda _, harvest: harvest["locked"])


@sabotage
def lone_bean_kept(game):
    return keep_after(game, lambda _, harvest: harvest["beans"] == 1)


@sabotage
def bean_kept_at_the_final_harvest(game):
    final = stage(game, "final_harvest")
    return keep_after(game, lambda index, _: index > final)


@sabotage
def discarded_card_lost(game):
    """The next deck lacks a card that an effect sent to the discard pile."""
    index = find(game, "discard")
    if index is None:
        return False
    bean = game["events"][index]["bean"]
    for event in game["events"][index:]:
        if event["event"] == "shuffle" and bean in event["deck"]:
            event["deck"] = list(event["deck"])
            event["deck"].remove(bean)
            return True
    return False


# Seat rules


@sabotage
def handicap_counted_as_points(game):
    return move_a_point(game, "handicap", "extra")


@sabotage
def half_point_lost(game):
    return change(game, "score", lambda e: {"score": e["score"] // 1}, lambda e: e["score"] % 1)


@sabotage
def short_hand(game):
    return change(game, "deal", lambda event: {"cards": event["cards"][:-1]})


@sabotage
def last_round_cut_short(game):
    events, final = game["events"], find(game, "exhausted", lambda event: event["final"])
    turns = [i for i in range(final, len(events)) if events[i]["event"] == "turn"]
    if turns:
        del events[turns[-1] : stage(game, "last_call")]
    return bool(turns)


@sabotage
def no_deck_for_the_last_round(game):
    events, final = game["events"], find(game, "exhausted", lambda event: event["final"])
    return events[final + 1]["event"] == "shuffle" and bool(events.pop(final + 1))


@sabotage
def only_the_active_player_draws(game):
    active = None
    for index, event in enumerate(game["events"]):
        active = event["seat"] if event["event"] == "turn" else active
        if event["event"] == "draw" and event["seat"] != active and not by_an_effect(event):
            del game["events"][index]
            return True
    return False
