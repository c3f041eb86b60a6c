"""Charts as pictures, in one style."""

from highbohn_sim.report.matplotlib_setup import import_matplotlib

import_matplotlib()  # before any module here does so in the usual way

from highbohn_sim.report.drawing.painting import draw  # noqa: E402

__all__ = ["draw"]
