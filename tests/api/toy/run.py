from highbohn_sim.analysis.base import Analysis
from highbohn_sim.simulation.games import TableTally, table_job


class Toy(Analysis):
    def __init__(self, options, inputs):
        self.options, self.table_rules = options, inputs.table_rules(options)
        self.recipes = [inputs.strategy(options.strategy)]

    def use_folder(self, folder, runner):
        folder.mkdir(exist_ok=True)
        with (folder / "starts.txt").open("a") as starts:
            starts.write("start\n")

    def run(self, runner):
        job = table_job(self.table_rules, self.options.seed, self.recipes)
        played = runner.play_one(job, self.options.games)
        turns = played.totals.read(TableTally).turns
        return {"games": played.games, "length": self.options.scale * turns.x / turns.n}

    def saved_files(self, record, path):
        return {path: str(record["length"]).encode(), path.with_suffix(".unit"): b"turns"}
