"""Lets the tests of one process share the fixed cases, which take longer to build than to run."""

from functools import lru_cache

from ascert.conformance.cases import Family, ranking

_build = Family.build


@lru_cache(maxsize=512)  # a suite has up to 70 families
def _cases_kept_for(*_key):
    return []


def _build_once(family, spec):
    kept = _cases_kept_for(family, spec.digest, spec.amended, ranking.RANKINGS)
    if not kept:
        kept.append(list(_build(family, spec)))
    return iter(kept[0])


def share_built_cases():
    Family.build = _build_once
