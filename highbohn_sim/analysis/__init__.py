"""The studies and their statistics. Each gives plain data, which is what `--json` prints."""
