from highbohn_sim.report.charts import Dot, Dots
from highbohn_sim.report.drawing.charts import draw
from highbohn_sim.report.words import PERCENT
from highbohn_sim.stats.estimates import Estimate


def drawn(label, note=""):
    rows = [Dot(label, Estimate(0.3, 0.2, 0.4))]
    chart = Dots(name="beans", title=label, note=note, rows=rows, unit=PERCENT, axis="Wins")
    return draw(chart)
