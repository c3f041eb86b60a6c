from highbohn_sim.report.parts import Finding


def title(result):
    return "The length of a game"


def parts(result):
    yield Finding(f"A game lasts {result['length']:.1f}.", "")


def tables(result):
    yield "lengths", {"length": result["length"]}
