"""Rewrites the ranking. Run it with `make tiers` after any change to the cases or the bins."""

from pathlib import Path

from ascert.conformance import cases
from ascert.conformance.cases.ranking import RANKING
from ascert.conformance.tiers.candidates import candidates_of
from ascert.conformance.tiers.selection import choose_tiers
from ascert.spec.loader import load_spec

if __name__ == "__main__":
    lines = ["# Written by `make tiers`. The cases of each tier, the most valuable first."]
    for tier, chosen in choose_tiers(*candidates_of(load_spec())).items():
        lines += [f"[{tier}]", *(each.case.id for each in chosen)]
    Path(cases.__file__).with_name(RANKING).write_text("\n".join([*lines, ""]), "utf-8")
