import numpy as np
import pandas as pd
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from highbohn_sim import InputError, load_run, rl
from highbohn_sim.game.rules.build import Names
from highbohn_sim.rl import actions, observations
from highbohn_sim.simulation.rollouts import deal_afresh
from tests.table.test_play import IDEAS

TABLES = [{"players": 3, "rules": "cognac"}, {}, {"players": 5, "rules": IDEAS}]
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # the checkers' advice on style


def legal(mask, chance, plain_first=0.7):
    """Deals are most of the actions, so a uniform choice would hardly ever stop trading."""
    choices = np.flatnonzero(mask)
    return choices[0] if chance.random() < plain_first else chance.choice(choices)


@pytest.mark.parametrize("table", TABLES, ids=str)
@pytest.mark.slow_unless("3", "5")
def test_the_libraries_own_checks_pass(table):
    api_test(rl.env(**table), num_cycles=600)
    seed_test(lambda: rl.env(**table), num_cycles=100)
    check_env(rl.gym_env(**table), skip_render_check=True)


def test_no_secret_changes_an_observation_or_a_mask():
    env, chance, questions = rl.env(set="buildings.2 Bank.price=0"), np.random.default_rng(1), set()
    env.reset(seed=1)
    game = env._games.tables[0].episodes[0].work.game
    for turn, agent in enumerate(env.agent_iter()):
        seen, _, is_over, *_ = env.last()
        if is_over:
            break
        before = game.raw.copy()
        deal_afresh(game, game.table.decider, turn) if turn % 7 == 0 else None
        assert (env.observe(agent)["observation"] == seen["observation"]).all()
        assert (game.raw != before).any() == (turn % 7 == 0)
        game.raw[:] = before
        questions.add(int(seen["observation"][env.layout["question"]].argmax()))
        env.step(legal(seen["action_mask"], chance, 0.3))
    assert len(questions) >= 7
    assert sum(env.rewards.values()) == pytest.approx(1)
    assert sum(result.trades for result in game.results) > 0


def test_the_layout_names_every_figure():
    env = rl.gym_env(players=3)
    seen, _ = env.reset(seed=4)
    tables = env._games.tables[0]
    assert tables.outputs[0].observation.size == len(seen["observation"])
    game, seat = tables.episodes[0].work.game, tables.outputs[0].seat
    part = {name: seen["observation"][where] for name, where in env.layout.items()}
    hand = list(game.players[seat].hand.cards)[: game.players[seat].hand.size]
    assert list(part["hand_order"].reshape(12, -1)[: len(hand)].argmax(1)) == hand
    assert (part["seat"].argmax(), part["0 totals"][0]) == (seat, len(hand))
    assert part["1 totals"][0] == game.table.seats[(seat + 1) % 3].hand_size


def test_the_largest_rules_fit_the_arrays():
    names = Names(
        beans=["b"] * 16, cards=dict.fromkeys(range(60), "c"), types=["t"] * 15, fields=["f"] * 12
    )
    assert (
        max(x.stop for x in observations.layout_of(names, 5).values()) <= observations.MAX_FIGURES
    )
    assert len(list(actions._plain(names))) <= actions.MAX_PLAIN


def test_a_standing_offer_is_a_deal_that_is_then_made():
    env, made = rl.gym_env(), 0
    seen, is_over = env.reset(seed=2)[0], False
    game, seat = env._games.tables[0].episodes[0].work.game, env._games.tables[0].outputs[0].seat
    beans = [name.removeprefix("pick ") for name in env.action_names if name.startswith("pick ")]
    while not is_over:
        action = np.flatnonzero(seen["action_mask"])[0]
        for rival in (1, 2, 3):
            lots = seen["observation"][env.layout[f"{rival} offer"]][1:].reshape(2, -1).astype(int)
            if lots.any():
                give, get = (", ".join(np.repeat(beans, lot)) or "nothing" for lot in lots)
                action, made = (
                    env.action_names.index(f"give rival {rival} {give} for {get}"),
                    made + 1,
                )
                break
        seen, _, is_over, _, info = env.step(action)
        assert not info["illegal"]
    gifts = sum(result.gave_to[seat] for result in game.results) + game.results[seat].gifts
    assert made == game.results[seat].trades + gifts > 10


def test_the_batched_games_are_the_single_ones_and_start_again_by_themselves():
    given = {"trading": "shrewd", "reward": "margin", "against": ["basic", "balanced"]}
    many, one = rl.vector_env(40, **given), rl.gym_env(**given)
    batch, seen, ended = many.reset(seed=3)[0], one.reset(seed=3)[0], np.zeros(40, int)
    assert len(one.action_names) < 300
    while ended.min() < 2:
        batch, rewards, is_over, _, info = many.step(batch["action_mask"].argmax(1))
        if not ended[0]:
            seen, reward, *_ = one.step(seen["action_mask"].argmax())
            assert (reward, *seen["observation"]) == (rewards[0], *batch["observation"][0])
        assert not (info["illegal"].any() or rewards[~is_over].any())
        ended += is_over
    assert reward < 0


def test_an_illegal_action_is_refused_or_forfeits():
    env, lone = rl.env(), rl.gym_env()
    env.reset(seed=1)
    before = env.last()[0]
    for action in (-1, 40, 10**6):
        with pytest.raises(InputError, match="not legal now"):
            env.step(action)
    assert (env.last()[0]["observation"] == before["observation"]).all()
    lone.reset(seed=1)
    assert lone.step(-1)[1:] == (-1, True, False, {"illegal": True})


@pytest.mark.usefixtures("no_report")
def test_kept_decisions_are_those_of_the_runs_own_games(highbohn):
    words = "simulate", "balanced", "random", "--keep-decisions", "--keep-games", "--seed", 1
    assert highbohn(*words, "--games", 8, "--out", "run").status == 0
    assert highbohn("resume", "run", "--games", 60).status == 0
    rows, games = pd.read_parquet("run/decisions.parquet"), load_run("run").kept_games()
    env = rl.gym_env()
    assert np.stack(rows["action_mask"])[range(len(rows)), rows["action"]].all()
    assert np.stack(rows["observation"]).shape[1:] == env.observation_space["observation"].shape
    words = np.array(env.action_names)[rows["action"]]
    bought = sorted(
        (g, s, w[4:])
        for g, s, w in zip(rows["game"], rows["seat"], words, strict=True)
        if w[:4] == "buy " and "third" not in w
    )
    owned = games.explode("buildings").dropna(subset="buildings")
    assert bought == sorted(zip(owned["game"], owned["seat"], owned["buildings"], strict=True))
