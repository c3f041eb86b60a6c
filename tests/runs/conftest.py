import pytest


@pytest.fixture(autouse=True)
def _without_reports(no_report):
    pass
