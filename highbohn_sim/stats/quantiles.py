"""Student's t and the beta distribution. SciPy is slow to import, so it is loaded when needed."""

import functools


@functools.lru_cache(maxsize=4096)
def t_quantile(degrees: int, alpha: float) -> float:
    """The value that |t| exceeds with probability `alpha`."""
    from scipy.special import stdtrit

    return float(stdtrit(degrees, 1 - alpha / 2))


def least_rate(hits: float, misses: float, alpha: float) -> float:
    """Clopper and Pearson's lower limit, for counts that need not be whole."""
    from scipy.special import betaincinv

    return float(betaincinv(hits, misses + 1, alpha / 2)) if hits else 0.0
