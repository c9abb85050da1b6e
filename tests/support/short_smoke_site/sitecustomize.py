"""Gives a test's subprocesses the short smoke tier too. Python imports this file as it starts.

It waits for the ranking to be imported, since most subprocesses are devices and never do that.
"""

import os
import sys
from importlib.machinery import PathFinder, SourceFileLoader


class ShortRanking(SourceFileLoader):
    @classmethod
    def find_spec(cls, name, path, target=None):
        if name != "ascert.conformance.cases.ranking":
            return None
        spec = PathFinder.find_spec(name, path)
        spec.loader = cls(name, spec.origin)
        return spec

    def exec_module(self, module):
        super().exec_module(module)
        module.RANKINGS = os.environ["SHORT_RANKING"]


sys.meta_path.insert(0, ShortRanking)
