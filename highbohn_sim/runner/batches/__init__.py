"""The compiled loops over games. Each plays a range of game numbers into its own kind of tally."""
