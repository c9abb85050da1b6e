"""Devices that take the second reading of a contested result, but only by halves."""

import numpy as np

from ascert.devices.simple.core import Step
from ascert.devices.simple.formats import Array, flush_subnormals

from .kinds import Faulty, TwoReadings, WrongCast
from .registry import fault
from .steps import BF16, HIF8, INF, NAN, atomic, bits, cast, vector


@fault(
    "Mul saturates on integers, but never on half.",
    "Mul 对整数做饱和处理，对 half 却从不饱和。",
    bits(b48=0, b53=1),
    vector("Mul", "int16_t", 300, 300),
    vector("Mul", "half", 300.0, 300.0),
)
class HalfMulNeverSaturates(
    TwoReadings, takes={"open.mul-overflow": "never"}, where={"dtype": "half"}
): ...


@fault(
    "Mul saturates on uint16 and on no other type.",
    "Mul 只对 uint16 做饱和处理。",
    bits(b53=1),
    vector("Mul", "uint16_t", 300, 300),
    vector("Mul", "int16_t", 300, 300),
)
class OnlyUint16MulSaturates(TwoReadings, takes={"open.mul-overflow": "never"}):
    def applies(self, step: Step) -> bool:
        return step.get("dtype") != "uint16_t"


@fault(
    "Atomics flush subnormals on bfloat16 only.",
    "原子操作只把 bfloat16 的非规格化数清零。",
    atomic("Add", BF16, 1, 1),
    atomic("Add", "float", 1, 1),
)
class AtomicsFlushBfloat16Only(
    TwoReadings, takes={"open.atomic-subnormals": "flushed"}, where={"dtype": BF16}
): ...


@fault(
    "Atomic add and max flush subnormals, and atomic min keeps them.",
    "原子累加和取大把非规格化数清零，原子取小却予以保留。",
    atomic("Add", "half", 1, 1),
    atomic("Min", "half", 1, 2),
)
class AtomicMinKeepsSubnormals(TwoReadings, takes={"open.atomic-subnormals": "flushed"}):
    def applies(self, step: Step) -> bool:
        active = self.atomic()
        return not active or active[0] != "Min"


class Flushes(Faulty, takes={"open.atomic-subnormals": "flushed"}): ...


@fault(
    "Atomics flush subnormal operands, but not subnormal results.",
    "原子操作把非规格化的操作数清零，却保留非规格化的结果。",
    atomic("Add", "half", 1, 1),
    atomic("Add", "half", 0x0401, 0x8400),
)
class AtomicsFlushOperandsOnly(Flushes):
    def flush_result(self, elements: Array, dtype: str) -> Array:
        return elements


@fault(
    "Atomics flush subnormal results, but not subnormal operands.",
    "原子操作把非规格化的结果清零，却保留非规格化的操作数。",
    atomic("Add", "half", 1, 1),
    atomic("Add", "half", 0x0400, 1),
)
class AtomicsFlushResultsOnly(Flushes):
    def flush_operand(self, elements: Array, dtype: str) -> Array:
        return elements


@fault(
    "Atomics flush a negative subnormal result to +0.",
    "原子操作把负的非规格化结果清为 +0。",
    atomic("Add", "half", 0x8401, 0x0400),
)
class AtomicFlushLosesSign(Flushes):
    def flush_result(self, elements: Array, dtype: str) -> Array:
        flushed = flush_subnormals(elements, dtype)
        return np.where(flushed == elements, elements, 0)


@fault(
    "Saturation to hifloat8 clamps overflow but lets Inf through.",
    "转 hifloat8 时只对溢出做饱和处理，Inf 原样输出。",
    bits(b48=0),
    cast("float", HIF8, 1e6, INF, mode="ROUND"),
)
class Hifloat8ClampsOverflowOnly(WrongCast, source="float", target=HIF8):
    def wrong(self, step: Step, src: Array) -> Array:
        result = self.right(step, src)
        result[np.isinf(src)] |= 1  # The codes of Inf follow those of MAX.
        return result


@fault(
    "Casts to hifloat8 never saturate, so NaN stays too.",
    "转 hifloat8 时从不饱和，NaN 也被保留。",
    bits(b48=0),
    cast("float", HIF8, INF, NAN, mode="ROUND"),
)
class Hifloat8NeverSaturates(Faulty):
    def cast_saturates(self, step: Step) -> bool:
        return step["dstType"] != HIF8 and super().cast_saturates(step)


@fault(
    "Saturation to hifloat8 gives MAX from float, and Inf from half.",
    "饱和转换到 hifloat8 时，float 得到 MAX，half 却得到 Inf。",
    bits(b48=0),
    [cast(source, HIF8, INF, mode="ROUND") for source in ("float", "half")],
)
class Hifloat8SaturationDependsOnSource(
    TwoReadings, takes={"open.hifloat8-saturation": "infinity"}, where={"srcType": "half"}
): ...


@fault(
    "From 32768 up, HYBRID uses the threshold for float and the nearest value for half.",
    "从 32768 起，HYBRID 对 float 按阈值进位，对 half 却就近舍入。",
    bits(b48=1),
    [cast(source, HIF8, 36864.0, mode="HYBRID") for source in ("float", "half")],
)
class HybridTopDependsOnSource(
    TwoReadings, takes={"open.hybrid-top": "nearest"}, where={"srcType": "half"}
): ...


@fault(
    "HYBRID rounds to nearest from 24576 up, not from 32768.",
    "HYBRID 从 24576 而不是 32768 起就近舍入。",
    cast("float", HIF8, 25088.0, mode="HYBRID"),
)
class HybridTopStartsEarly(Faulty):
    def hybrid(self, src: Array, values: Array) -> Array:
        return np.where(abs(values) >= 24576, values, super().hybrid(src, values))
