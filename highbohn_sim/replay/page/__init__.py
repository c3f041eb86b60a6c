"""All that the page of one game shows, as plain data. `report/replay_page.py` makes it a page."""

from highbohn_sim.replay.page.content import Mistake, PageContent

__all__ = ["Mistake", "PageContent"]
