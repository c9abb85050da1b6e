"""Every benchmark, or those named, as Markdown tables: python benchmarks/run.py [NAME...]"""

import argparse
import contextlib
import importlib
import tempfile

from tabulate import tabulate

# Commands go first, and import nothing heavy: a child's peak memory starts from this process's.
MODULES = {
    "commands": "commands",
    "growth": "commands",
    "releases": "commands",
    "jobs": "commands",
    "routes": "commands",
    "numerics": "numerics",
    "sweeps": "numerics",
    "copies": "library",
    "fuzzing": "library",
    "engines": "engines",
    "api": "library",
    "scoreboard": "testbenches",
    "rtl": "testbenches",
    "diagnosis": "diagnosis",
    "agreement": "agreement",
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(MODULES))
    for name in parser.parse_args().names or MODULES:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            headers, *rows = getattr(importlib.import_module(MODULES[name]), name)()
        print(tabulate(rows, headers, "github", disable_numparse=True), end="\n\n", flush=True)
