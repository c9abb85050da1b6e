"""Rewrites the rankings: all, or those that are named, as in `make tiers OF="core l1"`.

Run it after any change to the cases or the bins.
"""

import sys
from pathlib import Path

from ascert.conformance import cases
from ascert.conformance.cases.ranking import RANKINGS
from ascert.conformance.tiers.candidates import candidates_of
from ascert.conformance.tiers.cost import BUDGETS
from ascert.conformance.tiers.selection import choose_tiers
from ascert.spec.loader import load_spec

if __name__ == "__main__":
    for name in sys.argv[1:] or BUDGETS:
        candidates, groups = candidates_of(load_spec(), "" if name == "core" else name)
        lines = ["# Written by `make tiers`. The cases of each tier, the most valuable first."]
        for tier, chosen in choose_tiers(candidates, groups, *BUDGETS[name]).items():
            lines += [f"[{tier}]", *(each.case.id for each in chosen)]
            totals = [sum(part) for part in zip(*(each.cost for each in chosen), strict=True)]
            print(name, tier, len(chosen), "cases; steps, blocks and bytes:", *totals)
        path = Path(cases.__file__).with_name(RANKINGS) / f"{name}.txt"
        path.write_text("\n".join([*lines, ""]), "utf-8")
