"""Playing until a figure is sure, and racing candidates."""

from highbohn_sim.simulation.sequential import Heat, Round, grown, play_until_sure, race
from tests.analysis.tools import a_runner, prepare


def test_rounds_of_whole_deals_add_up_to_the_games_of_one_run():
    job, seen = prepare("simulate", strategies=["basic", "random"], seed=1).job, []

    def next_round(played):
        seen.append(played.games)
        return Round(job, grown(played.games, 7, 2))

    with a_runner() as runner:
        played = play_until_sure(runner, "", 30, next_round)
        assert played.as_lists() == runner.play_one(job, 30).as_lists()
        assert seen == [0, 8, 16, 30]
        until_12 = play_until_sure(runner, "", 99, lambda x: x.games < 12 and Round(job, 0))
    assert until_12.games == 12


def test_a_race_gives_each_heat_only_the_best_that_are_left():
    def even_ones(results):
        return sorted((candidate for candidate, _ in results if candidate % 2 == 0), reverse=True)

    def play(field, heat):
        assert field
        return [candidate * heat.games for candidate in field]

    heats = Heat("first", 1), Heat("final", 10, places=2)
    assert race(range(7), heats, play, even_ones)[-1] == [(6, 60), (4, 40)]
    assert race([1], heats, play, even_ones) == [[(1, 1)], []]
