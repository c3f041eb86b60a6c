"""Showing and checking rule sets."""

from highbohn_sim.commands.rules.options import Check, Show
from highbohn_sim.commands.rules.report import change_lines, rule_lines
from highbohn_sim.commands.shared.answer import Answer, Say
from highbohn_sim.errors import InputError
from highbohn_sim.rules.loading import load_rules, printed_ancestor
from highbohn_sim.version import FORMAT


def show_rules(options: Show, say: Say) -> Answer:
    if options.name is not None and options.rules is not None:
        raise InputError("The rules are named twice. Leave out the argument or --rules.")
    source = next(each for each in (options.name, options.rules, "highbohn") if each is not None)
    rule_set = load_rules(source, options.set)
    lines = rule_set.to_toml().splitlines() if options.toml else rule_lines(rule_set)
    return Answer({"format": FORMAT} | rule_set.to_dict(), lines)


def check_rules(options: Check, say: Say) -> Answer:
    rule_set, base = load_rules(options.file, options.set), printed_ancestor(options.file)
    changes = load_rules(base).differences(rule_set)
    listed = [dict(zip(("key", "before", "after"), each, strict=True)) for each in changes]
    data = {"format": FORMAT, "name": rule_set.name, "base": base, "changes": listed}
    return Answer(data, change_lines(options.file, rule_set, base, changes))
