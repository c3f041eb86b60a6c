import pytest

from highbohn_sim.compiled.translate import translate


@pytest.fixture(scope="module")
def compile_():
    """The machine code of a function whose arguments are annotated."""
    return lambda function, checked=False: translate(function, None, checked).entry_point
