"""The cards' texts, to be shown wherever a card is named."""

import re
from collections.abc import Iterable, Iterator, Mapping

from highbohn_sim.report.words import printable


class CardTexts:
    def __init__(self, texts: Mapping[str, str] | None = None) -> None:
        self._texts = {printable(name): printable(text) for name, text in (texts or {}).items()}
        names = "|".join(map(re.escape, sorted(self._texts, key=len, reverse=True))) or "(?!)"
        # Not the end of a longer figure, as in "0.3 Bank".
        self._pattern = re.compile(rf"(?<!\w)(?<!\d[.,])({names})(?!\w)")

    def pieces(self, words: str) -> Iterator[tuple[str, str | None]]:
        """The words cut up, so that each card's name is a piece, and comes with its text."""
        for place, piece in enumerate(self._pattern.split(printable(words))):
            yield piece, self._texts[piece] if place % 2 else None

    def named_in(self, passages: Iterable[str]) -> list[tuple[str, str]]:
        """Those cards with their texts, in the order of the rules."""
        found = {name for each in passages for name in self._pattern.findall(printable(each))}
        return [(name, text) for name, text in self._texts.items() if name in found]

    def every_card(self) -> list[tuple[str, str]]:
        return list(self._texts.items())
