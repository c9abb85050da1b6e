"""The vendor's pages and vectors, which are not part of the project."""

import json
import os
from pathlib import Path

import pytest


def vectors(name):
    folder = os.environ.get("ASCERT_SHARED")
    if not folder:
        pytest.skip("ASCERT_SHARED does not name the folder with the vendor's vectors")
    lines = (Path(folder) / "vectors" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]
