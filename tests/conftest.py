import gc
import os
import sysconfig
from contextlib import ExitStack

import pytest
from built_once import share_built_cases
from hypothesis import HealthCheck, settings
from short_smoke import short_smoke
from unmeasured import unmeasured

from ascert.cli.main import GC_THRESHOLD, run

settings.register_profile(
    "ascert",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("ascert")
gc.set_threshold(GC_THRESHOLD)  # as the command does
os.environ["ASCERT_TRACEBACK"] = "1"
os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
share_built_cases()


@pytest.hookimpl(wrapper=True)
def pytest_pycollect_makeitem():
    """Of a test marked `mostly_slow`, only the first set of parameters is quick."""
    made = yield
    for item in made[1:] if isinstance(made, list) else ():
        if item.get_closest_marker("mostly_slow"):
            item.add_marker("slow")
    return made


def pytest_runtest_logfinish():
    """What outlives a test, such as the shared cases, is left out of later collections."""
    gc.collect()
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """A hook and not a fixture, so that it also covers the fixtures of a wider scope."""
    marks = {mark.name for mark in item.iter_markers()}
    with ExitStack() as stack:
        if "short_smoke" in marks:
            stack.enter_context(short_smoke())
        if "unmeasured" in marks and "measured" not in marks:
            stack.enter_context(unmeasured())
        return (yield)


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    """Runs the command line in an empty folder; gives the exit code and all that it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")

    def invoke(*arguments):
        code = run([str(argument) for argument in arguments])
        return code, "".join(capfd.readouterr())

    return invoke
