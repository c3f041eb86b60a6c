"""How numbers and their intervals are written."""

from dataclasses import dataclass, replace

from highbohn_sim.stats.estimates import Estimate
from highbohn_sim.words import listed

MISSING = "-"


@dataclass(frozen=True)
class Cell:
    text: str
    span: str = ""  # the interval, as "low to high"
    radius: str = ""  # where space is short: its longer arm, or else its far end
    is_number: bool = False


@dataclass(frozen=True)
class Unit:
    digits: int
    scale: float = 1
    symbol: str = ""
    noun: str = ""
    signed: bool = False

    @property
    def unsigned(self) -> "Unit":
        return replace(self, signed=False)

    def digits_of(self, value: float) -> str:
        rounded = round(value * self.scale, self.digits) + 0.0  # adding turns -0.0 into 0.0
        return f"{rounded:{'+' if self.signed and rounded else ''},.{self.digits}f}"

    def number(self, value: float) -> str:
        return self.digits_of(value) + self.symbol

    def tick(self, value: float) -> str:
        rounded = round(value * self.scale, 8) + 0.0
        return f"{rounded:{'+' if self.signed and rounded else ''},g}{self.symbol}"

    def cell(self, figure: Estimate | float | None) -> Cell:
        if not isinstance(figure, Estimate):
            return Cell(MISSING if figure is None else self.number(figure), is_number=True)
        value, low, high = figure.value, figure.low, figure.high
        if low == high:
            return self.cell(value)
        radius = max(max(value - low, high - value) * self.scale, 10**-self.digits)
        span = f"{self.digits_of(low)} to {self.digits_of(high)}"
        short = f"±{radius:.{self.digits}f}"
        # Near an end of its range, a figure less or plus its longer arm would lie outside.
        if not self.signed and low >= 0 and 2 * value < high:
            short = f"<{self.digits_of(max(high, 10**-self.digits / self.scale))}"
        elif not self.signed and self.symbol == "%" and high <= 1 < 2 * value - low:
            short = f">{self.digits_of(min(low, 1 - 10**-self.digits / self.scale))}"
        return Cell(self.number(value), span, short, True)

    def phrase(self, figure: Estimate | float | None) -> str:
        """As in "1.20 thalers (1.10 to 1.30)", or without an interval too narrow to show."""
        if figure is None:
            return "an unknown amount"
        cell = self.cell(figure)
        is_wide = len(set(cell.span.split(" to "))) > 1
        return " ".join(filter(None, [cell.text, self.noun, f"({cell.span})" if is_wide else ""]))


PERCENT = Unit(1, 100, "%")
WHOLE_PERCENT = Unit(0, 100, "%")
POINTS = Unit(1, 100, noun="points", signed=True)
THALERS = Unit(1, noun="thalers")
GAIN = Unit(2, noun="thalers", signed=True)
MEAN = Unit(1)
FINE_MEAN = Unit(2)
COUNT = Unit(0)


def opponents(names: list[str]) -> str:
    """As in "3 balanced". With more names than seats, each deal draws some."""
    if len(set(names)) == 1:
        return f"{len(names)} {names[0]}"
    return listed(dict.fromkeys(names))
