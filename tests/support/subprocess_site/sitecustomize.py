"""Carries `short_smoke` and `unmeasured` into a test's subprocesses. Python imports it at start-up.

It waits for each module to be imported, since most subprocesses are devices and never do that.
"""

import os
import sys
from importlib.machinery import PathFinder, SourceFileLoader


def shorten_smoke(ranking):
    ranking.RANKINGS = os.environ["SHORT_RANKING"]


def stop_measuring(runner):
    from no_bins import measure_nothing

    measure_nothing(runner, setattr)


CHANGES = {}
if "SHORT_RANKING" in os.environ:
    CHANGES["ascert.conformance.cases.ranking"] = shorten_smoke
if os.environ.get("UNMEASURED"):
    CHANGES["ascert.conformance.running.runner"] = stop_measuring


class ChangingLoader(SourceFileLoader):
    @classmethod
    def find_spec(cls, name, path, target=None):
        if name not in CHANGES:
            return None
        spec = PathFinder.find_spec(name, path)
        spec.loader = cls(name, spec.origin)
        return spec

    def exec_module(self, module):
        super().exec_module(module)
        CHANGES[self.name](module)


sys.meta_path.insert(0, ChangingLoader)
