"""Two editions side by side: the measurement and the page of `rebalance` and `whatif`."""
