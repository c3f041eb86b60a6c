"""Pictures, drawn with matplotlib: the charts of a report, and cards to print."""

import contextlib
import os
import sys

# Importing matplotlib fails if MPLBACKEND names a backend that is not installed, as it often does
# in a notebook's shell. We need none, so it is set afterwards, for the user's own plots.
if "matplotlib" not in sys.modules and (backend := os.environ.get("MPLBACKEND")):
    del os.environ["MPLBACKEND"]
    try:
        import matplotlib as mpl
    finally:
        os.environ["MPLBACKEND"] = backend
    with contextlib.suppress(ValueError):
        mpl.rcParams["backend"] = backend
