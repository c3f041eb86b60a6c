"""Running analyses from Python. The package itself offers the public part of this."""
