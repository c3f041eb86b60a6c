"""Finding all the files that a strategy reads, for a run's fingerprints and for workers."""

import contextlib
import hashlib
import posixpath
from dataclasses import replace

from highbohn_sim.errors import InputError
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.game.rules.build import build_tables
from highbohn_sim.players.loading.hook_sets import prepare_layers
from highbohn_sim.players.loading.plug_ins import with_data_files
from highbohn_sim.players.loading.recipe import Recipe


def with_files_for(recipe: Recipe, rule_set: RuleSet, players: int) -> Recipe:
    """The recipe with the files that it reads under these rules. Only running `prepare` tells."""
    if any("prepare" in text for layer in recipe.layers for text in layer.files.values()):
        with contextlib.suppress(InputError):  # the first game reports it
            prepare_layers(recipe, rule_set, build_tables(rule_set, players))
    return replace(recipe, layers=tuple(map(with_data_files, recipe.layers)))


def fingerprints_of(recipe: Recipe, name: str) -> dict[str, str]:
    """What can change in a plug-in while its `key` stays, each named as a message would."""
    found = {}
    for number, layer in enumerate((each for each in recipe.layers if each.path), 1):
        whose = f"{layer.module} (file {number} of the strategy {name})"
        for file, content in layer.data_files.items():
            short = posixpath.relpath(f"/{file}", f"/{layer.folder}")
            found[f"{short}, which is read by {whose},"] = hashlib.sha256(content).hexdigest()[:24]
        found[f"The choice of functions in {whose}"] = layer.choices
    return found
