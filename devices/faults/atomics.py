"""Faults in atomic stores."""

from typing import ClassVar

import numpy as np

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.ctrl import field
from ascert.devices.simple.formats import Array, flush_subnormals
from ascert.devices.simple.memory import Memory

from .kinds import Faulty
from .registry import fault
from .steps import BF16, IN, INF, OUT, atomic, call, copy_out, loop, pad_copy, set_ctrl, stored

ADD_FLOAT, STORE_FLOAT = set_ctrl(6, 8, 1), pad_copy(OUT, dtype="float")


class Overwrites(Faulty):
    """Stores without the atomic operation in the steps that it applies to."""

    def execute(self, step: Step) -> Reply:
        self.step = step
        return super().execute(step)

    def combine(self, op: str, dtype: str, old: bytes, incoming: bytes) -> bytes:
        return incoming if self.applies(self.step) else super().combine(op, dtype, old, incoming)


@fault(
    "Atomic stores overwrite.",
    "原子写入变成了直接覆盖。",
    stored("float", 1.0, 2.0, ADD_FLOAT, STORE_FLOAT),
)
class AtomicsOverwrite(Overwrites): ...


@fault(
    "Copies from L0C are not atomic.",
    "从 L0C 搬出时不做原子操作。",
    stored("float", 1.0, 2.0, ADD_FLOAT, copy_out("L0C", "float", 2.0)),
)
class AtomicsSkipL0c(Overwrites, where={"from": "L0C"}): ...


@fault(
    "Atomic copies from L1 overwrite.",
    "从 L1 搬出时，原子写入变成了直接覆盖。",
    stored("float", 1.0, 2.0, ADD_FLOAT, copy_out("L1", "float", 2.0)),
)
class AtomicsSkipL1(Overwrites, where={"from": "L1"}): ...


@fault(
    "Compact copies are not atomic.",
    "Compact 模式的搬运不做原子操作。",
    stored("float", 1.0, 2.0, ADD_FLOAT, STORE_FLOAT | {"mode": "Compact"}),
)
class AtomicsSkipCompact(Overwrites, where={"mode": "Compact"}): ...


@fault(
    "Copies with an outer loop are not atomic.",
    "带外层循环的搬运不做原子操作。",
    stored("float", 1.0, 2.0, ADD_FLOAT, loop(OUT, 1, 2, 0, 0, 32, 32), STORE_FLOAT),
)
class AtomicsSkipOuterLoop(Overwrites, path=OUT):
    def applies(self, step: Step) -> bool:
        return super().applies(step) and self.loops[OUT].size2 > 1


@fault(
    "Inbound copies are atomic too.",
    "搬入时也做原子操作。",
    stored("float", 1.0, 2.0, ADD_FLOAT, pad_copy(IN, dtype="float")),
    call("read", mem="UB", addr=0, size=32),
)
class AtomicsApplyInbound(Faulty):
    def scatter(self, memory: Memory, targets: list[int], blocks: list[bytes]) -> Reply:
        if memory is self.ub and (active := self.atomic()):
            blocks[0] = self.combine(*active, memory.read(targets[0], len(blocks[0])), blocks[0])
        return super().scatter(memory, targets, blocks)


@fault(
    "Atomics turn themselves off after one store.",
    "原子操作在一次写入后自动关闭。",
    stored("float", 1.0, 2.0, ADD_FLOAT, STORE_FLOAT, STORE_FLOAT),
)
class AtomicsLastOneStore(Faulty):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        reply = super().store(targets, blocks)
        self.put(6, 8, 0)
        return reply


@fault(
    "The operation field alone turns atomics on.",
    "仅设置操作类型位域就使能了原子操作。",
    stored("int8_t", 2, 1, set_ctrl(9, 10, 1), pad_copy(OUT)),
)
class OperationEnablesAtomics(Faulty):
    def atomic(self) -> tuple[str, str] | None:
        op = {1: "Max", 2: "Min"}.get(field(self.ctrl, 9, 10))
        return super().atomic() or ((op, "int8_t") if op else None)


class WrongOperation(Faulty):
    """Does some pairs of operation and type as others."""

    instead: ClassVar[dict[tuple[str, str], tuple[str, str]]]

    def combine(self, op: str, dtype: str, old: bytes, incoming: bytes) -> bytes:
        return super().combine(*self.instead.get((op, dtype), (op, dtype)), old, incoming)


@fault(
    "Atomic min on bfloat16 takes the maximum.",
    "bfloat16 的原子取小变成了取大。",
    atomic("Min", BF16, 1.0, 2.0),
)
class AtomicMinIsMax(WrongOperation, instead={("Min", BF16): ("Max", BF16)}): ...


@fault(
    "Atomic max compares int8 as unsigned.",
    "原子取大把 int8 当作无符号数比较。",
    atomic("Max", "int8_t", -1, 1),
)
class AtomicMaxUnsigned(WrongOperation, instead={("Max", "int8_t"): ("Max", "uint8_t")}): ...


@fault(
    "Atomic min compares floats by their bits.",
    "原子取小按比特模式比较 float。",
    atomic("Min", "float", -1.0, -2.0),
)
class AtomicMinComparesBits(WrongOperation, instead={("Min", "float"): ("Min", "int32_t")}): ...


@fault(
    "Atomic add on int32 carries nothing past bit 15.",
    "int32 的原子累加在第 15 位之后不进位。",
    atomic("Add", "int32_t", 0xFFFF, 1),
)
class AtomicAddLosesCarry(WrongOperation, instead={("Add", "int32_t"): ("Add", "int16_t")}): ...


@fault(
    "half atomics saturate whatever bit 48 is.",
    "half 原子操作不论第 48 位取值都做饱和处理。",
    set_ctrl(48, 48, 1),
    atomic("Add", "half", 60000.0, 10000.0),
)
class HalfAtomicsAlwaysSaturate(Faulty):
    def atomic_saturates(self, dtype: str) -> bool:
        return dtype == "half" or super().atomic_saturates(dtype)


@fault(
    "half atomic max and min do not clamp Inf.",
    "half 的原子取大和取小不对 Inf 做饱和处理。",
    set_ctrl(48, 48, 0),
    atomic("Max", "half", 1.0, INF),
)
class AtomicMaxKeepsInf(Faulty):
    def operate(self, op: str, dtype: str, left: Array, right: Array, saturate: bool) -> Array:
        return super().operate(op, dtype, left, right, saturate and op not in ("Max", "Min"))


@fault(
    "Atomic add flushes subnormal float results.",
    "原子累加把 float 的非规格化结果清零。",
    atomic("Add", "float", 1, 1),
    atomic("Max", "float", 1, 1),
)
class AtomicAddFlushes(Faulty):
    def combine(self, op: str, dtype: str, old: bytes, incoming: bytes) -> bytes:
        result = super().combine(op, dtype, old, incoming)
        if (op, dtype) != ("Add", "float"):
            return result
        return flush_subnormals(np.frombuffer(result, np.float32), dtype).tobytes()
