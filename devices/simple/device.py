"""The device as the suite sees it: `hello`, `run` and, for sweeps, `run_arrays`."""

import numpy as np

from .core import Refused, Reply, Step
from .elementwise import OPERANDS, ElementwiseUnit
from .fixpipe import FixpipeUnit
from .formats import Array
from .four_bit import FourBitUnit, is_four_bit
from .l1 import L1Unit
from .loops import L1_PATH
from .memory import Memory

# The extensions that `hello` announces in full, of "vector", "four-bit", "l1" and "cube".
# The steps of all four run whether they are announced or not.
ANNOUNCED: list[str] = ["vector", "four-bit", "l1", "cube"]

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
# The same for the steps of each extension.
EXTENSION_HANDLERS = {
    "vector": dict.fromkeys(OPERANDS, "vector"),
    "four-bit": {"Cast": "vector"},
    "l1": {
        "write": "write",
        "fill": "fill",
        "read": "read",
        "SetLoopModePara": "set_l1_loop",
        "ResetLoopModePara": "reset_l1_loop",
        "DataCopyPad": "copy_to_l1",
        "DataCopy": "copy_to_l1",
    },
    "cube": {"CopyOut": "convert_out"},
}


def extension_of(step: Step) -> str | None:
    """The extension that a step belongs to by its fields. Mmad is the same call in the core."""
    if step["op"] in OPERANDS:
        return "vector"
    if is_four_bit(step):
        return "four-bit"
    if step["op"] == "CopyOut" and step.get("dstType"):
        return "cube"
    return "l1" if step.get("type") == L1_PATH or step.get("mem") == "L1" else None


class Simple(L1Unit, FixpipeUnit, ElementwiseUnit, FourBitUnit):
    """Runs every op, refuses invalid calls with a kind and a parameter, and then goes on."""

    name = "simple"

    def hello(self) -> Reply:
        return {
            "msg": "hello",
            "protocol": 1,
            "name": self.name,
            "version": "1",
            "product": self.product,
            "ops": list(HANDLERS | (EXTENSION_HANDLERS["vector"] if "vector" in ANNOUNCED else {})),
            "checks": True,
            "extensions": list(dict.fromkeys(["vector", *ANNOUNCED])),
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
        extension = extension_of(step)
        handlers = EXTENSION_HANDLERS[extension] if extension else HANDLERS
        if step["op"] not in handlers:
            raise Refused("unsupported", None, f"there is no op {step['op']}")
        reply: Reply = getattr(self, handlers[step["op"]])(step)
        if step["op"] in ("CopyOut", "Mmad"):  # Their data passes through L1, and leaves junk.
            self.l1 = Memory()
        return reply

    def memory(self, step: Step) -> Memory:
        return {"GM": self.gm, "UB": self.ub, "L1": self.l1}[step["mem"]]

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
