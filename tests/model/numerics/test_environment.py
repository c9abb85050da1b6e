"""A simulator in the same process can change the processor's floating-point modes."""

import shutil
import subprocess
import sys

import numpy as np
import pytest

from ascert import model
from ascert.spec.language import UserError

SWITCHES = """
#include <fenv.h>
void upward(void) { fesetround(FE_UPWARD); }
void downward(void) { fesetround(FE_DOWNWARD); }
void toward_zero(void) { fesetround(FE_TOWARDZERO); }
void flush(void) {
#ifdef __x86_64__
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8000);
#else
  __asm__("msr fpcr, %0" : : "r"(1ul << 24));
#endif
}
void restore(void) { fesetenv(FE_DFL_ENV); }
"""
SCRIPT = """
import ctypes, sys
from ascert import model
from ascert.spec.language import UserError
library = ctypes.CDLL(sys.argv[1])
steps = [
    {"op": "Cast", "srcType": "int32_t", "dstType": "float", "roundMode": "RINT", "src": "ff" * 4},
    {"op": "Add", "dtype": "half", "src0": "0100", "src1": "0100"},
    {"op": "Mmad", "aType": "half", "bType": "half", "m": 1, "n": 1, "k": 1,
     "a": "003c", "b": "003c"},
]
for switch in ("upward", "downward", "toward_zero", "flush", "restore"):
    for step in steps:
        library.restore()
        library[switch]()
        try:
            print(switch, *model.run([step]).replies[0])
        except UserError as error:
            print(switch, error.note.key)
"""


@pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")
def test_the_model_refuses_to_compute_in_another_mode(tmp_path):
    library = tmp_path / "switches.so"
    build = ["gcc", "-shared", "-fPIC", "-x", "c", "-", "-lm", "-o", library]
    subprocess.run(build, input=SWITCHES, text=True, check=True)
    lines = subprocess.check_output([sys.executable, "-c", SCRIPT, library], text=True).splitlines()
    assert set(lines) == {
        *(f"{mode} model.directed-rounding" for mode in ("upward", "downward", "toward_zero")),
        "flush model.flush-to-zero",
        "restore data",
    }


def test_a_computation_leaves_numpys_error_state_alone():
    with np.errstate(all="raise"):
        model.run([{"op": "Add", "dtype": "bfloat16_t", "src0": "803f", "src1": "803f"}])
        assert set(np.geterr().values()) == {"raise"}


def test_a_long_run_of_64_bit_integers_is_rounded_once():
    just_above_a_tie = np.full(64, 2**60 + 2**36 + 1, np.int64)
    assert set(model.cast(just_above_a_tie, "float", "RINT").tolist()) == {2.0**60 + 2.0**37}


@pytest.mark.parametrize("sizes", [(0, 5), (1, 5), (5, 1), (1 << 18, (1 << 18) + 5)])
def test_arrays_of_unequal_length_are_refused(sizes):
    first, second = (np.zeros(size, np.float32) for size in sizes)
    with pytest.raises(UserError, match=f"`src1` has {4 * sizes[1]} bytes"):
        model.ModelDevice().run_arrays(
            [{"op": "Add", "dtype": "float", "src0": first, "src1": second}]
        )
