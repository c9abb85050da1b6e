"""The device as the suite sees it: `hello`, `run` and, for sweeps, `run_arrays`."""

import numpy as np

from .copies import CopyUnit
from .core import Refused, Reply, Step
from .formats import Array
from .memory import Memory

# The method that runs each op.
HANDLERS = {
    "write": "write",
    "fill": "fill",
    "read": "read",
    "SetCtrlSpr": "set_ctrl_spr",
    "GetCtrlSpr": "get_ctrl_spr",
    "ResetCtrlSpr": "reset_ctrl_spr",
    "InitSocState": "init_soc_state",
    "SetLoopModePara": "set_loop_mode_para",
    "ResetLoopModePara": "reset_loop_mode_para",
    "SetPadValue": "set_pad_value",
    "DataCopyPad": "data_copy_pad",
    "DataCopy": "data_copy",
    "SetAtomicAdd": "set_atomic",
    "SetAtomicMax": "set_atomic",
    "SetAtomicMin": "set_atomic",
    "SetAtomicType": "set_atomic",
    "DisableDmaAtomic": "disable_dma_atomic",
    "DataCacheCleanAndInvalid": "clean_cache",
    "CopyOut": "copy_out",
    "Cast": "vector",
    "Add": "vector",
    "Sub": "vector",
    "Mul": "vector",
    "Muls": "vector",
    "Mmad": "mmad",
}


class Simple(CopyUnit):
    """Runs every op, refuses invalid calls with a kind and a parameter, and then goes on."""

    name = "simple"

    def hello(self) -> Reply:
        return {
            "msg": "hello",
            "protocol": 1,
            "name": self.name,
            "version": "1",
            "product": self.product,
            "ops": list(HANDLERS),
            "checks": True,
            "extensions": ["vector"],
        }

    # Overflow and NaN are results here, not accidents.
    @np.errstate(all="ignore")
    def run(self, steps: list[Step]) -> list[Reply]:
        """Start from power-on and answer each step."""
        self.power_on()
        return [self.answer(step) for step in steps]

    @np.errstate(all="ignore")
    def run_arrays(self, steps: list[Step]) -> Array:
        """Like `run`, but the last step is a Cast or arithmetic on arrays: give its result."""
        self.run(steps[:-1])
        return self.vector_result(steps[-1])

    def answer(self, step: Step) -> Reply:
        try:
            return self.execute(step)
        except Refused as refusal:
            return {"error": refusal.error}

    def execute(self, step: Step) -> Reply:
        if step["op"] not in HANDLERS:
            raise Refused("unsupported", None, f"there is no op {step['op']}")
        reply: Reply = getattr(self, HANDLERS[step["op"]])(step)
        return reply

    def memory(self, step: Step) -> Memory:
        return self.gm if step["mem"] == "GM" else self.ub

    def write(self, step: Step) -> Reply:
        self.memory(step).write(step["addr"], bytes.fromhex(step["data"]))
        return {}

    def fill(self, step: Step) -> Reply:
        self.memory(step).write(step["addr"], bytes([step["byte"]]) * step["size"])
        return {}

    def read(self, step: Step) -> Reply:
        return {"data": self.memory(step).read(step["addr"], step["size"]).hex()}

    def clean_cache(self, step: Step) -> Reply:
        """There is no cache here: every write has reached GM already."""
        return {}
