"""Ways to break a legal game, which show that the referee can fail.

Each changes the game that it is given and returns True, or leaves it alone and returns False if
the game offers no place for it. None asks the referee what is legal.
"""

from collections import defaultdict

SABOTAGES = {}


def sabotage(function):
    SABOTAGES[function.__name__] = function
    return function


def find(game, kind, when=lambda event: True):
    """The index of the first event of this kind that suits, or None."""
    suits = (i for i, event in enumerate(game["events"]) if event["event"] == kind and when(event))
    return next(suits, None)


def change(game, kind, new_values, when=lambda event: True):
    index = find(game, kind, when)
    if index is not None:
        game["events"][index].update(new_values(game["events"][index]))
    return index is not None


def drop(game, kind):
    index = find(game, kind)
    if index is not None:
        del game["events"][index]
    return index is not None


def insert_after(game, index, event):
    if index is not None:
        game["events"].insert(index + 1, event)
    return index is not None


def stage(game, name):
    return find(game, "ending", lambda event: event["stage"] == name)


def another_bean(bean):
    return "red" if bean == "blue" else "blue"


def next_seat(game, seat):
    return seat % game["players"] + 1


def purchase(seat, card):
    return {"event": "buy", "seat": seat, "card": card, "price": int(card[0])}


def owns(game, seat, card):
    """Whether the seat buys the card at any point of the game."""
    return find(game, "buy", lambda e: (e["seat"], e["card"]) == (seat, card)) is not None


def sales_before_the_last_round(game):
    """For each type, the card that each of its buyers got."""
    sales = defaultdict(dict)
    for event in game["events"][: stage(game, "last_round")]:
        if event["event"] == "buy":
            sales[event["card"][2:]][event["seat"]] = event["card"]
    return sales


def plantings(game):
    """Each `plant` with its index and the planter's fields just before it."""
    fields = defaultdict(dict)
    for index, event in enumerate(game["events"]):
        if event["event"] == "harvest":
            del fields[event["seat"]][event["field"]]
        elif event["event"] == "plant" and event["as"] != "store":
            yield index, event, fields[event["seat"]]
            fields[event["seat"]].setdefault(event["field"], []).append(event["bean"])


def quiet_phases(game, number):
    """The indexes of the `plant` events of each such phase that holds nothing but planting."""
    plants = None
    for index, event in enumerate(game["events"]):
        if event["event"] == "phase":
            if plants:
                yield plants
            plants = [] if event["phase"] == number else None
        elif event["event"] == "plant" and plants is not None:
            plants.append(index)
        elif event["event"] != "ability":
            plants = None


# Harvests


@sabotage
def overpaid_harvest(game):
    def one_more(event):
        bean = next(iter(event["thalers"]))
        return {"thalers": event["thalers"] | {bean: event["thalers"][bean] + 1}}

    return change(game, "harvest", one_more, when=lambda event: event["thalers"])


@sabotage
def wrong_thaler_kind(game):
    def other_kind(event):
        return {"thalers": {another_bean(bean): n for bean, n in event["thalers"].items()}}

    return change(game, "harvest", other_kind, when=lambda event: len(event["thalers"]) == 1)


@sabotage
def unlocked_stew(game):
    return change(game, "harvest", lambda _: {"locked": False}, when=lambda event: event["locked"])


@sabotage
def dropped_toll(game):
    return drop(game, "toll")


@sabotage
def doubled_toll(game):
    index = find(game, "toll")
    return index is not None and insert_after(game, index, dict(game["events"][index]))


@sabotage
def protected_harvest(game):
    for index, event, fields in plantings(game):
        lone = [name for name, beans in fields.items() if len(beans) == 1 and beans != ["garden"]]
        bigger = any(len(beans) > 1 for beans in fields.values())
        if lone and bigger and not owns(game, event["seat"], "4 Blacksmith"):
            harvest = {"event": "harvest", "seat": event["seat"], "field": lone[0], "beans": 1}
            return insert_after(game, index - 1, harvest | {"thalers": {}, "locked": False})
    return False


# Planting


@sabotage
def bean_on_wrong_field(game):
    for _, event, fields in plantings(game):
        for name, beans in fields.items():
            if event["as"] == "plain" and event["bean"] not in beans:
                event["field"] = name
                return True
    return False


@sabotage
def kind_on_two_fields(game):
    if not game.get("rulings", {}).get("one_field_per_kind", True):
        return False
    for _, event, fields in plantings(game):
        if event["as"] == "plain" and event["field"] == "first" and set(fields) == {"first"}:
            event["field"] = "second"
            return True
    return False


@sabotage
def front_card_passed_over(game):
    return change(game, "plant", lambda event: {"bean": another_bean(event["bean"])})


@sabotage
def skipped_compulsory_planting(game):
    for plants in quiet_phases(game, 1):
        del game["events"][plants[0] : plants[-1] + 1]
        return True
    return False


@sabotage
def third_planting(game):
    for plants in quiet_phases(game, 1):
        last = game["events"][plants[-1]]
        if len(plants) == 2 and not owns(game, last["seat"], "3 Farm"):
            return insert_after(game, plants[-1], dict(last))
    return False


@sabotage
def card_left_unplanted(game):
    for plants in quiet_phases(game, 3):
        del game["events"][plants[-1]]
        return True
    return False


@sabotage
def phase_3_out_of_order(game):
    events = game["events"]
    for first, *_, last in (plants for plants in quiet_phases(game, 3) if len(plants) > 1):
        if events[first]["seat"] != events[last]["seat"]:
            events[first], events[last] = events[last], events[first]
            return True
    return False


# Trading


@sabotage
def trade_between_non_active_seats(game):
    def bystander(event):
        return {"seat": min({1, 2, 3} - {event["seat"], event["partner"]})}

    return change(game, "trade", bystander)


@sabotage
def traded_card_not_held(game):
    def other_card(event):
        card, *rest = event["give"]
        return {"give": [card | {"bean": another_bean(card["bean"])}, *rest]}

    return change(game, "trade", other_card, when=lambda event: event["give"])


# Buying


@sabotage
def unaffordable_purchase(game):
    if game["rules"] == "bohnanza":
        return False
    return insert_after(game, find(game, "turn"), purchase(1, "4 Tipi"))


@sabotage
def second_card_of_a_type(game):
    for name, sold in sales_before_the_last_round(game).items():
        for card in (f"{price} {name}" for price in (1, 2, 3, 4)):
            if card not in sold.values():
                return insert_after(game, stage(game, "last_round"), purchase(min(sold), card))
    return False


@sabotage
def purchase_past_the_supply(game):
    for name, sold in sales_before_the_last_round(game).items():
        if len(sold) == game["players"] - 1 < 4:
            seat = min({1, 2, 3, 4} - sold.keys())
            card = min({f"{price} {name}" for price in (1, 2, 3, 4)} - set(sold.values()))
            return insert_after(game, stage(game, "last_round"), purchase(seat, card))
    return False


@sabotage
def free_third_field(game):
    return change(game, "third_field", lambda _: {"paid": {}}, lambda e: any(e["paid"].values()))


@sabotage
def no_type_named(game):
    return drop(game, "name_type")


@sabotage
def peek_without_the_bank(game):
    top = game["events"][find(game, "turn_up")]["bean"]
    peek = {"event": "peek", "seat": 1, "bean": top, "buried": False}
    return insert_after(game, find(game, "phase") - 1, peek)


# The deck and the order of play


@sabotage
def wrong_draw(game):
    return change(game, "draw", lambda event: {"bean": another_bean(event["bean"])})


@sabotage
def stacked_reshuffle(game):
    first = game["events"][find(game, "shuffle")]

    def stacked(event):
        return {"deck": [*event["deck"][:-1], another_bean(event["deck"][-1])]}

    return change(game, "shuffle", stacked, when=lambda event: event is not first)


@sabotage
def early_final_exhaustion(game):
    return change(game, "exhausted", lambda _: {"final": True}, lambda event: not event["final"])


@sabotage
def skipped_turn(game):
    return change(game, "turn", lambda _: {"seat": 3}, when=lambda event: event["seat"] == 2)


# The end


@sabotage
def field_left_unharvested(game):
    events = game["events"]
    for index in range(stage(game, "last_round"), stage(game, "final_harvest"), -1):
        if events[index]["event"] == "harvest":
            del events[index : stage(game, "last_round")]
            return True
    return False


@sabotage
def purchase_during_the_final_harvest(game):
    for index in reversed(range(stage(game, "last_call"), len(game["events"]))):
        if game["events"][index]["event"] == "buy":
            purchase = game["events"].pop(index)
            return insert_after(game, stage(game, "last_round") - 1, purchase)
    return False


@sabotage
def wrong_score(game):
    return change(game, "score", lambda event: {"score": event["score"] + 1})


@sabotage
def bonus_counted_as_cash(game):
    return change(game, "score", lambda e: {"bonus": e["bonus"] - 1, "cash": e["cash"] + 1})


@sabotage
def wrong_winner(game):
    return change(game, "winners", lambda event: {"seats": [next_seat(game, event["seats"][0])]})


@sabotage
def no_winners(game):
    return drop(game, "winners")
