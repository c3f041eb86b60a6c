from highbohn_sim.report.charts import Dot, Dots
from highbohn_sim.report.words import PERCENT


def chart(label):
    rows = [Dot(label, {"value": 0.3, "low": 0.2, "high": 0.4})]
    return Dots(name="beans", title=label, note="", rows=rows, unit=PERCENT, axis="Wins")
