"""The bundled simulator against the results that the vendor states."""

import json
import os
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

from ascert.devices.simple import Simple

SHARED = os.environ.get("ASCERT_SHARED")
FLOATS = {
    "half": np.float16,
    "float": np.float32,
    "bfloat16_t": ml_dtypes.bfloat16,
    "fp8_e4m3fn_t": ml_dtypes.float8_e4m3fn,
    "fp8_e5m2_t": ml_dtypes.float8_e5m2,
    "fp8_e8m0_t": ml_dtypes.float8_e8m0fnu,
}


def is_nan(data, dtype):
    if dtype == "hifloat8_t":
        return data == "80"
    return np.isnan(np.frombuffer(bytes.fromhex(data), FLOATS[dtype]).astype(np.float32)).all()


@pytest.mark.skipif(not SHARED, reason="ASCERT_SHARED is not set")
@pytest.mark.parametrize("name", ["data-movement", "numerics"])
def test_every_vector_is_reproduced(name):
    lines = Path(SHARED, "vectors", f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    wrong = []
    for vector in map(json.loads, lines):
        replies = Simple().run(vector["steps"])
        assert not any("error" in reply for reply in replies)
        data, stated = replies[-1]["data"], vector["data"]
        if not (is_nan(data, vector["dtype"]) if stated == "nan" else data == stated):
            wrong.append((vector["source"], vector.get("stated"), data[:32]))
    assert lines
    assert wrong == []
