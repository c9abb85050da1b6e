import numpy as np
import pytest
from vendor_data import vectors

from ascert.model import run
from ascert.model.numerics.formats import as_bits, decode


@pytest.mark.parametrize("name", ["data-movement", "numerics"])
def test_the_model_gives_what_the_vendor_states(name):
    wrong = []
    for vector in vectors(name):
        data = run(vector["steps"]).replies[-1]["data"]
        if vector["data"] == "nan":
            right = np.isnan(
                decode(as_bits(bytes.fromhex(data), vector["dtype"]), vector["dtype"])
            ).all()
        else:
            right = data == vector["data"]
        if not right:
            wrong.append((vector.get("stated", vector["source"]), data))
    assert wrong == []
