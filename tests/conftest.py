import gc
import os
import sysconfig
from contextlib import nullcontext

import pytest
from hypothesis import HealthCheck, settings
from short_smoke import short_smoke

from ascert.cli.main import run

settings.register_profile(
    "ascert",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("ascert")
gc.set_threshold(20_000)  # as the command does
os.environ["ASCERT_TRACEBACK"] = "1"
os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]


def pytest_configure(config):
    config.addinivalue_line("markers", "short_smoke: run with a short, fixed smoke tier")
    config.addinivalue_line("markers", "slow: left out of `make test`; `make test-slow` runs it")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """A hook and not a fixture, so that it also covers the fixtures of a wider scope."""
    with short_smoke() if item.get_closest_marker("short_smoke") else nullcontext():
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
