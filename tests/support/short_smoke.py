"""A smoke tier that is short and fixed, for tests that need a quick run and not the real tier.

Mark them `short_smoke`. It holds in their subprocesses too. No case is ranked out of the
standard tier meanwhile, so narrow a run of that tier with `--only`.
"""

import os
from contextlib import contextmanager
from pathlib import Path

import pytest

from ascert.conformance.cases import ranking

SHORT_RANKING = Path(__file__).parents[1] / "data" / "short-ranking"
SITE = Path(__file__).with_name("subprocess_site")


def _rank_by(path):
    ranking.RANKINGS = path
    ranking.ranking.cache_clear()
    ranking.places.cache_clear()
    ranking.smoke_prefixes.cache_clear()


@contextmanager
def short_smoke():
    before = ranking.RANKINGS
    _rank_by(SHORT_RANKING)
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("SHORT_RANKING", str(SHORT_RANKING))
            patch.setenv("PYTHONPATH", str(SITE), prepend=os.pathsep)
            yield
    finally:
        _rank_by(before)
