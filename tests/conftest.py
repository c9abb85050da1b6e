import os
import sysconfig

import pytest
from hypothesis import HealthCheck, settings

from ascert.cli.main import run

settings.register_profile(
    "ascert",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("ascert")
os.environ["ASCERT_TRACEBACK"] = "1"
os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    """Runs the command line in an empty folder; gives the exit code and all that it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")

    def invoke(*arguments):
        code = run([str(argument) for argument in arguments])
        return code, "".join(capfd.readouterr())

    return invoke
