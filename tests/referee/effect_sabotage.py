"""Ways to break a legal game under house rules, in the manner of `sabotage.py`."""

from itertools import pairwise

from tests.referee.sabotage import change, drop, find, insert_after, next_seat, stage

SABOTAGES = {}


def sabotage(function):
    SABOTAGES[function.__name__] = function
    return function


def by_an_effect(event):
    return event["event"] in ("points", "take", "toll", "draw") and "card" in event


def double(game, kind):
    index = find(game, kind, by_an_effect)
    return index is not None and insert_after(game, index, dict(game["events"][index]))


def swap_effects(game, differ):
    """Exchanges the first two neighbouring events of effects that differ in this way."""
    events = game["events"]
    told = [index for index, event in enumerate(events) if event["event"] != "ability"]
    for a, b in pairwise(told):
        if by_an_effect(events[a]) and by_an_effect(events[b]) and differ(events[a], events[b]):
            events[a], events[b] = events[b], events[a]
            return True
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
    def other_kind(event):
        return {"bean": "kind1" if event["bean"] == "kind0" else "kind0"}

    return change(game, "take", other_kind)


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
