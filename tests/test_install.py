"""An installed copy works outside the checkout: no subpackage or data file is forgotten."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
FOLDERS = ("spec", "model", "devices", "conformance", "fuzz", "reports", "cli")


def test_the_wheel_has_every_file_and_certifies(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in FOLDERS:
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    wanted = {f"ascert/{path.relative_to(source)}" for path in source.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation"], cwd=source, check=True
    )
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        assert wanted - set(wheel.namelist()) == set()
        wheel.extractall(site)
    # -S keeps the editable install's import hook out, so only the wheel's files can be found.
    paths = os.pathsep.join(
        [str(site), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")]
    )
    python = [sys.executable, "-S", "-m"]
    device = "exec:" + " ".join([*python, "ascert.devices.simple"])
    command = [
        *python,
        "ascert.cli",
        "certify",
        "--only",
        "probe",
        "--tier",
        "smoke",
        "--target",
        device,
    ]
    assert (
        subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": paths}).returncode
        == 0
    )
