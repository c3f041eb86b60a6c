"""The figures of the rules of thumb, in thalers unless they are shares or weights."""

from highbohn_sim.players import balanced
from highbohn_sim.strategy import param


class Params(balanced.Params):
    # Scaling a whole quote changes no deal that it allows. But the broker gives a tie to whoever
    # claims to gain most, so this keeps its claims below those of `balanced`.
    modesty: float = param(0.5, 0.1, 1, "scale of all figures in its quote", tuned=False)

    # Added to the bids of `balanced`.
    grown_bid: float = param(0.74, -0.2, 1.2, "added to its bid for a bean that it grows")
    next_thaler: float = param(0.17, -0.4, 0.8, "more still if that bean makes the field pay more")
    new_bid: float = param(0.68, -0.4, 1.2, "added to its bid for a new kind")
    new_coin: float = param(0.42, -0.4, 0.9, "more still if its thalers could buy a card")
    new_contested: float = param(0.34, -0.4, 0.8, "taken off that if a rival grows it")
    top_up: float = param(0.63, 0, 2, "added for a last thaler from a field that it must clear")

    # Added to the prices of `balanced`.
    price_passive: float = param(0.59, -0.2, 0.9, "added to a hand card's price on a rival's turn")
    price_rare: float = param(1.11, 0, 3, "weight in it of what the bean earns above average")
    price_spare: float = param(0.15, -0.1, 0.4, "taken off it for each further copy that it holds")
    price_turned_up: float = param(0.67, -0.4, 0.9, "added to a turned-up card's price")

    # Judging a deal as a whole.
    least_active: float = param(-0.13, -0.5, 0.8, "least gain at which it agrees on its own turn")
    least_passive: float = param(0.06, -0.4, 0.9, "the same on a rival's turn")
    spite: float = param(0.31, 0, 1, "weight of what its cards add to the partner's fields")
    card_given: float = param(0.19, -0.2, 0.6, "cost of giving a card that starts a new field")
    card_taken: float = param(0.28, -0.2, 0.7, "gain from any card that the partner loses")
    dumping: float = param(0.35, 0, 1, "chance of still being rid of an unwanted turned-up card")

    # The fields after a deal.
    coin_weight: float = param(1.62, 0.3, 2.4, "weight of what a thaler is worth beyond itself")
    stew_weight: float = param(1.45, 0.6, 2.4, "worth of a thaler from a stew")
    field_bulk: float = param(0.05, -0.08, 0.2, "worth of each bean on a field, beyond its outlook")
    spare_field: float = param(0.45, -0.3, 1.1, "worth of an empty field")
    stored_card: float = param(0.57, -0.4, 1.2, "worth of a card in the store, beyond its resale")

    # The hand after a deal.
    hand_card: float = param(0.0, -0.3, 0.7, "worth of any card that it has time to plant")
    hand_early: float = param(0.63, -0.4, 1, "added to that while ten rounds or more are left")
    hand_rare: float = param(1.0, -0.2, 1.8, "share of what its bean earns that is added to that")
    hand_glut: float = param(0.04, -0.04, 0.1, "taken off that for each card in front of it")
    hand_fit: float = param(0.15, -0.3, 0.9, "extra worth of a card that has a field to go to")
    hand_promise: float = param(0.75, 0, 1.7, "share of a new field's worth that any other has")
    hand_arrives: float = param(0.88, 0.1, 1.1, "weight of these two for the front card")
    hand_fades: float = param(0.57, 0.45, 1, "what is left of that with each place further back")
    threat: float = param(0.63, 0, 1.2, "chance that a front card without a field forces a harvest")
    threat_waits: float = param(0.77, 0.3, 1, "what is left for each further chance to trade it")
    threat_fades: float = param(0.15, 0, 0.8, "what is left with each place further back")
