"""Judging every card of two editions, on the same deals and with the same effort."""

from collections.abc import Collection
from dataclasses import replace

from highbohn_sim.commands.balance.judging import Trial, judge_cards
from highbohn_sim.commands.editions.result import JudgedCard, JudgedCards
from highbohn_sim.runner.runner import Runner

GLANCING = 8  # a card that is not in question gets at most this part of the games


def compare_cards(
    runner: Runner, before: Trial, after: Trial, task: str, focus: Collection[str]
) -> JudgedCards:
    """The cards in `focus` are judged in full, and so is any other whose verdict seems to move."""
    trials = {"before": before, "after": after}
    found = {
        side: _judge(runner, _glance(trial), set(trial.cards) - set(focus), f"{task}, {side}")
        for side, trial in trials.items()
    }
    old, new = found.values()
    moved = (
        name for name in old.keys() & new.keys() if old[name]["verdict"] != new[name]["verdict"]
    )
    closely = {*focus, *moved}
    for side, trial in trials.items():
        found[side] |= _judge(runner, trial, closely, f"{task}, {side}")
    return {
        "before": [old[name] for name in before.cards],
        "after": [new[name] for name in after.cards],
    }


def _glance(trial: Trial) -> Trial:
    coarse = trial.coarse()
    return replace(coarse, effort=coarse.effort.within(max(trial.effort.most_games // GLANCING, 1)))


def _judge(
    runner: Runner, trial: Trial, names: Collection[str], task: str
) -> dict[str, JudgedCard]:
    trial = replace(trial, cards=[name for name in trial.cards if name in names], with_types=False)
    rule_set = trial.table_rules.rule_set
    return {
        name: {
            **judgement,
            "price": rule_set.buildings[name].price,
            "points": rule_set.buildings[name].scores,
            "paid_in": rule_set.types[rule_set.rank_and_type(name)[1]].bean,
            "text": rule_set.describe(name),
            "has_ability": not rule_set.buildings[name].is_blank,
            "zone": trial.limits.zone,
        }
        for name, judgement in judge_cards(runner, trial, task).cards.items()
    }
