"""The one reader for what users write: rules, strategies, positions and studies."""

from highbohn_sim.files.counts import parse_count
from highbohn_sim.files.model import (
    BadKey,
    Key,
    Model,
    dotted,
    match_keys,
    validate,
    whole_number_keys,
)
from highbohn_sim.files.names import find_name, fold, match_name, quoted
from highbohn_sim.files.text import read_text
from highbohn_sim.files.toml import parse_toml, read_toml

__all__ = [
    "BadKey",
    "Key",
    "Model",
    "dotted",
    "find_name",
    "fold",
    "match_keys",
    "match_name",
    "parse_count",
    "parse_toml",
    "quoted",
    "read_text",
    "read_toml",
    "validate",
    "whole_number_keys",
]
