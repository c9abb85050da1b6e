"""Runs that measure no coverage, for tests that do not read it. That saves over half of a run.

Mark them `unmeasured`; in a file so marked, `measured` exempts one test. It holds in subprocesses
too. A report then has no figure, and a campaign keeps no corpus and so makes no mutants.
"""

import os
from contextlib import contextmanager

import pytest
from short_smoke import SITE
from subprocess_site.no_bins import measure_nothing

from ascert.conformance.running import runner


@contextmanager
def unmeasured():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("UNMEASURED", "1")
        patch.setenv("PYTHONPATH", str(SITE), prepend=os.pathsep)
        measure_nothing(runner, patch.setattr)
        yield
