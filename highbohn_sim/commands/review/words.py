"""Habits and their examples in words."""

from typing import NamedTuple

from highbohn_sim.commands.review.result import Example
from highbohn_sim.report.units import GAIN
from highbohn_sim.runner.batches.slips import Habit


class Words(NamedTuple):
    label: str  # short enough for a chart
    text: str  # goes on from "It"


WORDS = {
    Habit.GIVES_AWAY: Words("Gives beans away", "gives beans away that it could keep or sell"),
    Habit.PAYS_TOO_MUCH: Words(
        "Pays too much", "pays too much in trades, giving more cards or getting fewer than it could"
    ),
    Habit.POOR_SWAP: Words("Makes poor trades", "makes trades that it would be better off without"),
    Habit.POOR_GIFT: Words("Takes poor gifts", "takes gifts that it would be better off without"),
    Habit.WRONG_DEAL: Words(
        "Picks the wrong trade", "trades the wrong beans, or with the wrong partner"
    ),
    Habit.VETOES: Words("Refuses deals", "refuses deals, and ends up without a trade"),
    Habit.NO_DEAL_ON_TURN: Words("Misses trades, own turn", "misses trades on its own turn"),
    Habit.NO_DEAL_OFF_TURN: Words(
        "Misses trades, rivals' turns", "misses trades on its rivals' turns"
    ),
    Habit.KEEPS_A_BURDEN: Words("Keeps bad beans", "keeps beans that it should give away"),
    Habit.NO_GIFT: Words("Misses gifts", "misses beans that it could have had for nothing"),
    Habit.HOLDS_BACK: Words("Plants too little", "keeps a card in hand that it should plant too"),
    Habit.PLANTS_TOO_SOON: Words(
        "Plants too much", "plants one more card from its hand when it should keep it"
    ),
    Habit.PLANTS_OVER: Words(
        "Plants without room", "plants one more card from its hand although no field has room"
    ),
    Habit.WRONG_ORDER: Words(
        "Plants in the wrong order", "plants its traded and turned-up beans in the wrong order"
    ),
    Habit.CLEARS_TO_PLANT: Words(
        "Clears a field to plant", "clears a field for a bean that already has a place"
    ),
    Habit.PLANTS_ON: Words(
        "Plants before clearing", "plants a bean at once when it should clear a field first"
    ),
    Habit.STORES: Words("Stores too much", "puts a bean into its store that it should plant"),
    Habit.NO_STORING: Words("Stores too little", "plants a bean that it should put into its store"),
    Habit.STEWS: Words("Stews too much", "puts a bean into a stew when there is a better place"),
    Habit.NO_STEW: Words("Stews too little", "passes up the chance to put a bean into a stew"),
    Habit.WRONG_FIELD: Words("Picks the wrong field", "picks the wrong field for a bean"),
    Habit.CLEARS_LARGER: Words(
        "Clears the larger field", "clears its larger field when the smaller would do"
    ),
    Habit.CLEARS_SMALLER: Words(
        "Clears the smaller field", "clears its smaller field when the larger should go"
    ),
    Habit.CLEARS_WRONG_BEAN: Words(
        "Clears the wrong bean", "clears the wrong one of two fields of the same size"
    ),
    Habit.HARVESTS_EARLY: Words("Harvests too early", "harvests a field before it has to"),
    Habit.HARVESTS_LATE: Words("Harvests too late", "puts off a harvest that it should make now"),
    Habit.LEAVES_FULL: Words("Leaves a full field", "leaves a field standing that can pay no more"),
    Habit.NO_BUILDING: Words("Passes up buildings", "passes up a building that it can pay for"),
    Habit.BUYS_TOO_SOON: Words(
        "Buys too readily", "buys a building when it should keep its thalers"
    ),
    Habit.WRONG_BUILDING: Words(
        "Buys the wrong building", "buys one building when it could make a better purchase"
    ),
    Habit.NO_THIRD_FIELD: Words("Passes up the third field", "passes up the third field"),
    Habit.BUYS_THIRD_FIELD: Words(
        "Buys the third field", "buys the third field when it should not"
    ),
    Habit.NO_HARVEST_TO_BUY: Words(
        "Does not harvest to buy", "passes up a purchase that a harvest would pay for"
    ),
    Habit.WRONG_THALER: Words(
        "Pays the wrong thalers", "pays for the third field with the wrong thalers"
    ),
    Habit.WRONG_TYPE: Words("Closes the wrong type", "names the wrong type to leave the game"),
    Habit.BURIES: Words("Buries good cards", "puts a top card under the deck that it should keep"),
    Habit.NO_BURYING: Words(
        "Keeps bad top cards", "keeps a top card that it should put under the deck"
    ),
    Habit.NO_REORDERING: Words(
        "Leaves its hand as it is", "leaves its hand as it is when it should move a card"
    ),
    Habit.WRONG_REORDERING: Words("Moves the wrong card", "moves the wrong card within its hand"),
    Habit.WRONG_DRAW_ORDER: Words(
        "Orders its draw badly", "takes the cards that it draws in the wrong order"
    ),
}


def example_in_words(example: Example, who: str) -> str:
    return (
        f"In turn {example['turn']} {who} chose to {example['made']}. It was "
        f"{GAIN.unsigned.phrase(example['cost'])} better to {example['better']}."
    )


def replay_at(example: Example) -> str:
    return f"{example['command']} --step {example['step']}"
