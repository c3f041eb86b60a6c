"""How the referee objects."""


class Illegal(Exception):
    """A broken rule, raised where the event that broke it is not known."""


class Foul(Exception):
    """A broken rule and its event. Events count from 1; `event` is None past the last one."""

    def __init__(self, number, event, rule):
        super().__init__(number, event, rule)
        self.number = number
        self.event = event
        self.rule = rule

    def __str__(self):
        return f"event {self.number}, {self.event}: {self.rule}"


def require(condition, rule):
    if not condition:
        raise Illegal(rule)


def require_equal(told, due, what):
    if told != due:
        raise Illegal(f"{what} must be {due!r}, not {told!r}")
