"""The PettingZoo and Gymnasium environments. They only pass arrays to and from `stepping`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar, Literal

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from highbohn_sim.adapt.adapting import with_adapted_players
from highbohn_sim.command.options import PlayOptions, new_seed
from highbohn_sim.compiled.cache import native
from highbohn_sim.errors import InputError
from highbohn_sim.game.engine.player import Signal
from highbohn_sim.game.rules.build import Names
from highbohn_sim.players.loading.loader import load_strategy, sure_name
from highbohn_sim.rl.actions import actions_for
from highbohn_sim.rl.observations import Observation, layout_of
from highbohn_sim.rl.stepping import RESET, TABLES, Tables, look, step_all
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.batch import set_up
from highbohn_sim.simulation.faults import explain
from highbohn_sim.simulation.games import table_job

Seen = dict[str, NDArray[Any]]
Reward = Literal["win", "margin"]
LARGEST = 10_000.0  # of any figure in an observation
FORFEIT = {"win": -1.0, "margin": -100.0}  # the reward for an illegal action


class _Games:
    """So many games, with the agents in every seat, or in one seat `against` strategies."""

    def __init__(
        self,
        count: int,
        against: str | Sequence[str] | None,
        *,
        trading: str | None = None,
        reward: Reward = "win",
        **table: Any,
    ) -> None:
        if reward not in FORFEIT:
            raise InputError(f'reward: must be "win" or "margin", not {reward!r}.')
        if unknown := set(table) - {"players", "rules", "set"}:
            raise InputError(f"{unknown.pop()}: an environment takes no such option.")
        if not (isinstance(count, int) and count >= 1):
            raise InputError(f"The number of games must be 1 or more, not {count!r}.")
        inputs, table = Inputs(), table | {"rules": str(table.get("rules", "highbohn"))}
        table_rules = inputs.table_rules(PlayOptions.parse(table))
        agent = replace(load_strategy(trading or sure_name("balanced")), name="the agent's trader")
        rivals = inputs.strategies([against] if isinstance(against, str) else against or [])
        if len(rivals) >= table_rules.players:
            others = table_rules.players - 1
            raise InputError(f"against: {len(rivals)} strategies are named for {others} seats.")
        job = with_adapted_players(table_job(table_rules, 0, [agent, *rivals]))
        self._job, self._setup = job, set_up(job, Signal())
        self.players, self.reward = table_rules.players, reward
        names = Names.of(table_rules.rule_set)
        actions, self.action_names = actions_for(self._setup.rules, names, not trading)
        self.layout = layout_of(names, self.players)
        self._size = max(part.stop for part in self.layout.values())
        self.tables = [Tables() for _ in range(0, count, TABLES)]
        for first, tables in zip(range(0, count, TABLES), self.tables, strict=True):
            tables.setup, tables.actions = self._setup, actions
            tables.count = min(count - first, TABLES)
            tables.outputs.array["observation"]["fields"] = len(names.fields)
        self._outputs = [tables.outputs.array[: tables.count] for tables in self.tables]
        self._step, self._look = native(step_all).run, native(look).run
        self._count, self._dealt = count, 0
        self._setup.seed = new_seed()

    def spaces(self) -> tuple[spaces.Space[Any], spaces.Space[Any]]:
        seen: dict[str, spaces.Space[Any]] = {
            "observation": spaces.Box(-LARGEST, LARGEST, (self._size,), np.float32),
            "action_mask": spaces.Box(0, 1, (len(self.action_names),), np.int8),
        }
        return spaces.Dict(seen), spaces.Discrete(len(self.action_names))

    def reset(self, seed: int | None) -> None:
        if seed is not None:
            self._setup.seed, self._dealt = seed % 2**63, 0
        self.step(np.zeros(self._count, int), np.ones(self._count, bool))

    def step(self, actions: NDArray[Any], resets: NDArray[np.bool_]) -> None:
        """Each reset brings a new deal, and puts a lone agent in a random seat."""
        numbers = (self._dealt + np.cumsum(resets) - 1) * self._job.rotations
        self._dealt += int(resets.sum())
        actions = np.where(resets, RESET, np.where(actions < 0, RESET - 1, actions))
        for place, (tables, outputs) in enumerate(zip(self.tables, self._outputs, strict=True)):
            own = slice(place * TABLES, (place + 1) * TABLES)
            outputs["action"], outputs["number"] = actions[own], numbers[own]
            try:
                self._step(tables)
            except Exception as error:
                raise explain(error, self._job, tables.episodes[tables.current].work) from error

    def read(self, key: str) -> NDArray[Any]:
        return np.concatenate([outputs[key] for outputs in self._outputs])

    def seen(self) -> Seen:
        figures = [each["observation"]["figures"][:, : self._size] for each in self._outputs]
        masks = [each["mask"][:, : len(self.action_names)] for each in self._outputs]
        return {"observation": np.concatenate(figures), "action_mask": np.concatenate(masks)}

    def seen_by(self, seat: int) -> NDArray[Any]:
        """What any seat of the first game knows, whether or not it is asked."""
        observation = Observation()
        observation.fields = self.tables[0].outputs[0].observation.fields
        self._look(self.tables[0].episodes[0], seat, observation)
        return observation.figures.array[: self._size].copy()

    def rewards(self) -> NDArray[Any]:
        """By game and seat."""
        figures = self.read(f"{self.reward}s")[:, : self.players]
        return np.where(self.read("is_over")[:, None], figures, 0.0)

    def outcomes(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        """For a lone agent: each game's reward, whether it has ended, and if by a forfeit."""
        is_illegal = self.read("was_illegal")
        own = self.rewards()[range(self._count), self.read("seat")]
        rewards = np.where(is_illegal, FORFEIT[self.reward], own)
        return rewards, self.read("is_over") | is_illegal, is_illegal


class HighBohnEnv(AECEnv):  # type: ignore[misc]
    metadata: ClassVar[dict[str, Any]] = {
        "name": "highbohn_v0",
        "render_modes": [],
        "is_parallelizable": False,
    }

    def __init__(self, **options: Any) -> None:
        super().__init__()
        games = self._games = _Games(1, None, **options)
        self.action_names, self.layout, self.render_mode = games.action_names, games.layout, None
        self.possible_agents = [f"seat_{seat + 1}" for seat in range(games.players)]
        self._spaces = {agent: games.spaces() for agent in self.possible_agents}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self._spaces[agent][0]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self._spaces[agent][1]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._games.reset(seed)
        self.agents = self.possible_agents[:]
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._take_stock()

    def observe(self, agent: str) -> Seen:
        """Only the agent whose go it is has any legal action."""
        mask = self._games.seen()["action_mask"][0] * (agent == self.agent_selection)
        return {
            "observation": self._games.seen_by(self.possible_agents.index(agent)),
            "action_mask": mask,
        }

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._games.step(np.array([action], int), np.zeros(1, bool))
        if self._games.read("was_illegal")[0]:
            raise InputError(f"Action {action} is not legal now. Choose by the action_mask.")
        self._take_stock()
        self._accumulate_rewards()

    def _take_stock(self) -> None:
        games = self._games
        self.agent_selection = self.agents[games.read("seat")[0]]
        self.rewards = dict(zip(self.agents, games.rewards()[0].tolist(), strict=True))
        self.terminations = dict.fromkeys(self.agents, bool(games.read("is_over")[0]))

    def render(self) -> None:
        """There is nothing to draw. `highbohn play` has a table for people."""

    def close(self) -> None:
        """It holds nothing but memory."""


class HighBohnGymEnv(gymnasium.Env[Seen, np.int64]):
    def __init__(self, against: str | Sequence[str], **options: Any) -> None:
        games = self._games = _Games(1, against, **options)
        self.action_names, self.layout = games.action_names, games.layout
        self.observation_space, self.action_space = games.spaces()
        self._has_ended = True

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Seen, dict[str, Any]]:
        super().reset(seed=seed)
        self._games.reset(seed)
        self._has_ended = False
        return self._seen(), {}

    def step(self, action: np.int64) -> tuple[Seen, float, bool, bool, dict[str, Any]]:
        if self._has_ended:
            raise gymnasium.error.ResetNeeded("No game is under way. Call reset first.")
        self._games.step(np.array([action], int), np.zeros(1, bool))
        reward, self._has_ended, is_illegal = (each.item() for each in self._games.outcomes())
        return self._seen(), reward, self._has_ended, False, {"illegal": is_illegal}

    def action_masks(self) -> NDArray[np.bool_]:
        """As sb3-contrib asks for it."""
        return self._seen()["action_mask"].astype(bool)

    def _seen(self) -> Seen:
        return {key: each[0] for key, each in self._games.seen().items()}


class HighBohnVectorEnv(VectorEnv[Seen, NDArray[Any], NDArray[Any]]):
    def __init__(self, count: int, against: str | Sequence[str], **options: Any) -> None:
        games = self._games = _Games(count, against, **options)
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.num_envs, self.action_names, self.layout = count, games.action_names, games.layout
        self.single_observation_space, self.single_action_space = games.spaces()
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)
        self._has_ended = np.ones(count, bool)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Seen, dict[str, Any]]:
        self._games.reset(seed)
        self._has_ended[:] = False
        return self._games.seen(), {}

    def step(
        self, actions: NDArray[Any]
    ) -> tuple[Seen, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        if np.shape(actions) != (self.num_envs,):
            raise InputError(f"Give one action for each of the {self.num_envs} games.")
        self._games.step(np.asarray(actions, int), self._has_ended)
        rewards, has_ended, is_illegal = self._games.outcomes()
        self._has_ended = has_ended.copy()
        info = {"illegal": is_illegal, "_illegal": is_illegal}
        return self._games.seen(), rewards, has_ended, np.zeros_like(has_ended), info


def env(**options: Any) -> HighBohnEnv:
    """A PettingZoo environment, with an agent in every seat.

    Each environment takes `players`, `rules`, `set`, `trading` and `reward`.
    """
    return HighBohnEnv(**options)


def gym_env(against: str | Sequence[str] = "balanced", **options: Any) -> HighBohnGymEnv:
    """A Gymnasium environment for one seat. The last strategy fills the remaining seats."""
    return HighBohnGymEnv(against or "balanced", **options)


def vector_env(
    count: int, against: str | Sequence[str] = "balanced", **options: Any
) -> HighBohnVectorEnv:
    """So many of `gym_env`, stepped together in compiled code."""
    return HighBohnVectorEnv(count, against or "balanced", **options)
