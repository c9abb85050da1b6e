"""Which tier each case is in, and the order of a run. `conformance/tiers/` writes the lists."""

from functools import cache
from importlib import resources
from typing import cast

from ascert.conformance.results import Tier

RANKINGS = "rankings"  # the folder, with a file for the core and one for each extension


@cache
def ranking() -> dict[str, Tier]:
    """The tier of each case by id, the most valuable first. Unlisted cases run after these."""
    found: dict[str, Tier] = {}
    files = resources.files(__package__).joinpath(RANKINGS).iterdir()
    core_first = sorted(files, key=lambda file: (file.name != "core.txt", file.name))
    for line in (line for file in core_first for line in file.read_text("utf-8").splitlines()):
        if line.startswith("["):
            tier = cast(Tier, line.strip("[]"))
        elif not line.startswith("#"):
            found[line] = tier
    return found


@cache
def places() -> dict[str, int]:
    """Where each case of the smoke and standard tiers stands in that order."""
    listed = (case_id for case_id, tier in ranking().items() if tier != "full")
    return {case_id: place for place, case_id in enumerate(listed)}


@cache
def smoke_prefixes() -> frozenset[str]:
    parts = [case_id.split("/") for case_id, tier in ranking().items() if tier == "smoke"]
    return frozenset("/".join(each[:end]) for each in parts for end in range(1, len(each) + 1))
