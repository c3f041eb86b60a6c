"""Student's t. SciPy takes a third of a second to import, so it is loaded only when asked."""

import functools


@functools.lru_cache(maxsize=4096)
def t_quantile(degrees: int, alpha: float) -> float:
    """The value that |t| exceeds with probability `alpha`."""
    from scipy.special import stdtrit

    return float(stdtrit(degrees, 1 - alpha / 2))
