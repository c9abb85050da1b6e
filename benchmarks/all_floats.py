"""The model against the libraries on all 2^32 floats, for half and each 8-bit format."""

import sys

import en_dtypes
import ml_dtypes
import numpy as np

from ascert.model import cast

PEERS = {
    "half": ("RINT", np.float16),
    "fp8_e4m3fn_t": ("RINT", ml_dtypes.float8_e4m3fn),
    "fp8_e5m2_t": ("RINT", ml_dtypes.float8_e5m2),
    "hifloat8_t": ("ROUND", en_dtypes.hifloat8),
}
CHUNK = 1 << 22


@np.errstate(all="ignore")
def mismatches(dst: str) -> int:
    mode, peer = PEERS[dst]
    wrong = 0
    for first in range(0, 1 << 32, CHUNK):
        values = np.arange(first, first + CHUNK, dtype=np.uint32).view(np.float32)
        ours, theirs = cast(values, dst, mode).view(peer), values.astype(peer)
        differ = ours.view(f"u{ours.itemsize}") != theirs.view(f"u{ours.itemsize}")
        wrong += int((~(np.isnan(ours[differ]) & np.isnan(theirs[differ]))).sum())
    return wrong


if __name__ == "__main__":
    counts = {dst: mismatches(dst) for dst in sys.argv[1:] or PEERS}
    print(*(f"float to {dst}: {count} of 2^32 differ" for dst, count in counts.items()), sep="\n")
    sys.exit(any(counts.values()))
