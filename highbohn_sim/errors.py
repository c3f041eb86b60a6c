"""The errors that users see as a message instead of a traceback."""


class HighBohnError(Exception):
    """Something went wrong that the message explains. The command exits with 1."""


class InputError(HighBohnError, ValueError):
    """A name, option, file or move is wrong. The command exits with 2."""


class OptionError(InputError):
    """Each line starts with an option's name in Python, which the command line makes a flag."""


class StrategyError(InputError):
    """A strategy fails to load, to compile or to play legally."""
