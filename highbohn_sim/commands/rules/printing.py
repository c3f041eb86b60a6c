"""The cards that an edition changes, as a file to print."""

import os
from pathlib import Path

from highbohn_sim.errors import InputError
from highbohn_sim.files.atomic import write_atomically
from highbohn_sim.rules import RuleSet
from highbohn_sim.rules.figures import counted


def print_cards(rules: RuleSet, printed: RuleSet, file: str) -> list[str]:
    """Return the names of the cards. An earlier PDF gives way, and no other file does."""
    path, cards = Path(os.path.expanduser(file)), rules.changed_cards(printed)  # noqa: PTH111
    if path.suffix.lower() != ".pdf":
        raise InputError(f"--cards {file}: the file's name must end in .pdf.")
    if not cards:
        raise InputError(
            f"--cards: no card is new or differs from {printed.name}, so there is none to print. "
            "Name a rules file, or add --set."
        )
    from highbohn_sim.report.drawing.cards import Face, cards_pdf  # slow to load

    faces = []
    for card in cards:
        building, bean = rules.buildings[card], rules.types[rules.rank_and_type(card)[1]].bean
        price = counted(building.price, f"{bean} thaler") if building.price else "Free"
        effects = [effect.describe() for effect in building.effects] or ["No ability."]
        faces.append(Face(card, price, building.scores, effects, rules.name))
    try:
        if os.path.lexists(path) and not _is_pdf(path):
            raise InputError(f"--cards {file}: that exists, and is no PDF. Choose another name.")
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, cards_pdf(faces))
    except OSError as error:
        raise InputError(f"--cards {file}: cannot write it: {error.strerror or error}.") from None
    return cards


def _is_pdf(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(5) == b"%PDF-"
