"""Several experts, trained apart, who take turns: one of them plays each deal.

Equally strong players can disagree on a card, so it takes several to judge one.
"""

EXTENDS = "expert"
PARAMS = {"member": 0}
