"""A device that only converts floats, with NumPy and ml_dtypes, and takes arrays for sweeps."""

import ml_dtypes
import numpy as np

DESTINATIONS = {
    "half": np.float16,
    "bfloat16_t": ml_dtypes.bfloat16,
    "fp8_e4m3fn_t": ml_dtypes.float8_e4m3fn,
    "fp8_e5m2_t": ml_dtypes.float8_e5m2,
}


class FastCast:
    """The libraries never saturate, so it skips a Cast unless CTRL[48] was set to 1 just before."""

    def hello(self):
        return {
            "name": "fast-cast",
            "product": "ascend950",
            "ops": ["SetCtrlSpr", "Cast"],
            "checks": False,
            "casts": [["float", dst, ["RINT"]] for dst in DESTINATIONS],
        }

    def run_arrays(self, steps):
        *setup, cast = steps
        if (
            setup != [{"op": "SetCtrlSpr", "startBit": 48, "endBit": 48, "value": 1}]
            or cast["op"] != "Cast"
        ):
            return {"msg": "skip", "reason": "only CTRL[48] = 1, then one Cast"}
        with np.errstate(all="ignore"):
            return cast["src"].astype(DESTINATIONS[cast["dstType"]])

    def run(self, steps):
        *setup, last = steps
        values = np.frombuffer(
            bytes.fromhex(last["src"] if last["op"] == "Cast" else ""), np.float32
        )
        result = self.run_arrays([*setup, last | {"src": values}])
        return result if isinstance(result, dict) else [{}, {"data": result.tobytes().hex()}]
