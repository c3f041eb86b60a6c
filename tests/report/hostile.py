"""A study in which every name that a user can choose tries to be more than text."""

import tomli_w

TITLE = "</title><script>window.hacked=1</script> $x^$ [bold]"
IDEA = "<img src=x onerror='window.hacked=1'> {{7*7}} \x1b[2J\u202e"
STRATEGY = "=1+1 <b>$^$ [red]"
LONG_STRATEGY = "@" + "w" * 90
BEAN = "-x <i>$_$ 豆"
TYPE = "+../<u>|*[a](b)* $^$ </svg> WWWWWWWWWWW"


def write_study(folder):
    def write(name, content):
        (folder / f"{name}.toml").write_text(tomli_w.dumps(content), "utf-8")
        return f"{name}.toml"

    strategies = [
        write(name, {"extends": "balanced", "idea": IDEA}) for name in (STRATEGY, LONG_STRATEGY)
    ]
    rules = {
        "extends": "highbohn",
        "beans": {BEAN: {"count": 16, "beanometer": {"2": 1, "3": 2}}},
        "types": {TYPE: {"bean": BEAN}},
        "buildings": {
            f"1 {TYPE}": {"ability": "none"},
            f"2 {TYPE}": {"ability": {"kind": "end_bonus", "thalers": 9}},
        },
    }
    steps = [
        {"command": "simulate", "strategies": [*strategies, "basic"], "games": 120},
        {"command": "tournament", "strategies": [*strategies, "basic"], "games": 120},
        {"command": "compare", "a": strategies[0], "b": "basic", "games": 64},
        {"command": "balance", "cards": [f"2 {TYPE}"], "strategy": strategies[0], "games": 60},
    ]
    return folder / write("study", {"title": TITLE, "rules": write("=x", rules), "steps": steps})
