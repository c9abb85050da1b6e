"""Faults in the elementwise ops of the `vector` extension."""

import numpy as np

from ascert.devices.simple.core import Step
from ascert.devices.simple.elementwise import multiply_add
from ascert.devices.simple.formats import STORAGE, Array, to_float
from ascert.devices.simple.rounding import fit_integer

from .kinds import Faulty
from .mechanisms import REGISTER
from .registry import fault
from .steps import INF, NAN, bits, elementwise

Operands = list[Array]
HALF, FLOAT = {"dtype": "half"}, {"dtype": "float"}


@fault(
    "Abs, Neg and Relu on half only handle the sign bit, and never saturate.",
    "half 的 Abs、Neg 和 Relu 只处理符号位，不做饱和处理。",
    [*bits(b48=0), elementwise("Abs", "half", -INF)],
)
class SignOpsNeverSaturate(Faulty, extension="vector", op=("Abs", "Neg", "Relu"), where=HALF):
    def evaluate(self, step: Step, operands: Operands, saturate: bool) -> Array:
        return super().evaluate(step, operands, saturate and not self.applies(step))


@fault(
    "Maxs and Mins give the scalar for an element that is NaN, as fmax and fmin do.",
    "Maxs 和 Mins 像 fmax、fmin 一样，元素为 NaN 时返回标量。",
    elementwise("Maxs", "float", NAN, 1.0),
)
class ScalarExtremaDropNan(Faulty, extension="vector", op=("Maxs", "Mins")):
    def evaluate(self, step: Step, operands: Operands, saturate: bool) -> Array:
        if self.applies(step):
            src, scalar = operands
            operands = [np.where(np.isnan(to_float(src, step["dtype"])), scalar, src), scalar]
        return super().evaluate(step, operands, saturate)


@fault(
    "Muls on integers wraps under bit 53, as the page of Mul has it.",
    "整数 Muls 照搬 Mul 文档的说法，第 53 位为 1 时仍然回绕。",
    [*bits(b53=1), elementwise("Muls", "int16_t", 300, 300)],
)
class IntegerMulsNeverClamps(Faulty, extension="vector", op="Muls"):
    def evaluate(self, step: Step, operands: Operands, saturate: bool) -> Array:
        wraps = self.applies(step) and "int" in step["dtype"]
        return super().evaluate(step, operands, saturate and not wraps)


@fault(
    "MulAddDst on float is a Mul and then an Add, and rounds twice.",
    "float 的 MulAddDst 先乘后加，没有融合，舍入了两次。",
    elementwise("MulAddDst", "float", 4097.0, 4097.0, -(2.0**24)),
)
class MultiplyAddNotFused(Faulty, extension="vector", op="MulAddDst", where=FLOAT):
    def evaluate(self, step: Step, operands: Operands, saturate: bool) -> Array:
        if self.applies(step):
            operands = [operands[0] * operands[1], np.ones_like(operands[1]), operands[2]]
        return super().evaluate(step, operands, saturate)


@fault(
    "Relu clears only what is less than zero, so -0 stays.",
    "Relu 只清除小于零的值，-0 被原样保留。",
    elementwise("Relu", "float", -0.0),
)
class ReluKeepsMinusZero(Faulty, extension="vector"):
    def plain_values(self, op: str, dtype: str, operands: Operands) -> Array:
        values, src = super().plain_values(op, dtype, operands), to_float(operands[0], dtype)
        return np.where(src == 0, src, values) if op == "Relu" else values


@fault(
    "Max and Min compare unsigned integers as signed.",
    "Max 和 Min 把无符号整数当作有符号数比较。",
    elementwise("Max", "uint16_t", 40000, 1),
)
class UnsignedExtremaCompareSigned(Faulty, extension="vector", op=("Max", "Min")):
    def evaluate(self, step: Step, operands: Operands, saturate: bool) -> Array:
        if not self.applies(step) or not step["dtype"].startswith("uint"):
            return super().evaluate(step, operands, saturate)
        signed = step["dtype"].removeprefix("u")
        views = [operand.view(STORAGE[signed]) for operand in operands]
        return super().evaluate(step | {"dtype": signed}, views, saturate).view(operands[0].dtype)


@fault(
    "When half saturates, Ln, Sqrt and Div clamp an Inf operand before they compute.",
    "half 饱和模式下，Ln、Sqrt 和 Div 先把 Inf 操作数饱和到最大值再计算。",
    [*bits(b48=0), elementwise("Sqrt", "half", INF)],
)
class InfOperandClampedFirst(Faulty, extension="vector", op=("Ln", "Sqrt", "Div"), where=HALF):
    def evaluate(self, step: Step, operands: Operands, saturate: bool) -> Array:
        if self.applies(step) and saturate:
            operands = [codes - (codes & 0x7FFF == 0x7C00) for codes in operands]
        return super().evaluate(step, operands, saturate)


@fault(
    "Neg subtracts from zero, so +0 gives +0.",
    "Neg 用 0 减去操作数实现，+0 的结果仍是 +0。",
    elementwise("Neg", "half", 0.0),
)
class NegSubtractsFromZero(Faulty, extension="vector"):
    def plain_values(self, op: str, dtype: str, operands: Operands) -> Array:
        if op == "Neg":
            return 0 - to_float(operands[0], dtype)
        return super().plain_values(op, dtype, operands)


@fault(
    "MulAddDst on half is fused in float, and that result is rounded again.",
    "half 的 MulAddDst 按 float 做融合乘加，再舍入到 half，造成二次舍入。",
    elementwise("MulAddDst", "half", 3.0, 683.0, 2.0**-14),
)
class HalfMultiplyAddThroughFloat(Faulty, extension="vector"):
    def plain_values(self, op: str, dtype: str, operands: Operands) -> Array:
        if (op, dtype) == ("MulAddDst", "half"):
            return multiply_add("float", [to_float(operand, dtype) for operand in operands])
        return super().plain_values(op, dtype, operands)


@fault(
    "Adds on uint16 sign-extends its scalar, so under bit 53 one from 32768 up subtracts.",
    "uint16 的 Adds 对标量做了符号扩展，第 53 位为 1 时不小于 32768 的标量被当作负数。",
    [*bits(b53=1), elementwise("Adds", "uint16_t", 1, 40000)],
)
class AddsScalarSignExtended(Faulty, extension="vector", op="Adds", where={"dtype": "uint16_t"}):
    def evaluate(self, step: Step, operands: Operands, saturate: bool) -> Array:
        if self.applies(step):
            operands = [operands[0], operands[1].view(np.int16)]
        return super().evaluate(step, operands, saturate)


@fault(
    "A scalar with the bits of the last one is not broadcast again, though its type is wider.",
    "标量的位模式与上一次相同时不重新广播，即使本次的数据类型更宽。",
    [elementwise("Adds", "int16_t", 1, 5), elementwise("Adds", "int32_t", 1, 5)],
)
class BroadcastKeptAcrossWidths(Faulty, extension="vector"):
    def power_on(self) -> None:
        super().power_on()
        self.widths: dict[int, int] = {}

    def evaluate(self, step: Step, operands: Operands, saturate: bool) -> Array:
        if "scalar" in step:
            src, scalar = operands[0], step["scalar"]
            width = min(self.widths.get(scalar, src.itemsize), src.itemsize)
            self.widths = {scalar: width}
            operands = [src, np.full(src.nbytes // width, scalar, f"u{width}").view(src.dtype)]
        return super().evaluate(step, operands, saturate)


@fault(
    "AbsSub on half does not saturate the elements that follow its last whole register.",
    "half 的 AbsSub 对整寄存器之后的尾部元素不做饱和处理。",
    [*bits(b48=0), elementwise("AbsSub", "half", [60000.0] * 129, [-60000.0] * 129)],
)
class AbsSubTailNotSaturated(Faulty, extension="vector", op="AbsSub"):
    def evaluate(self, step: Step, operands: Operands, saturate: bool) -> Array:
        result = super().evaluate(step, operands, saturate)
        if self.applies(step) and result.nbytes > REGISTER:
            tail = result.nbytes // REGISTER * REGISTER // result.itemsize
            result[tail:] = super().evaluate(step, operands, False)[tail:]
        return result


@fault(
    "Muls on float by +0 just clears the result, so Inf, NaN and negative values give +0.",
    "float 的 Muls 在标量为 +0 时直接清零，Inf、NaN 和负数的结果都成了 +0。",
    elementwise("Muls", "float", [INF, -1.0], 0.0),
)
class MulsByZeroClears(Faulty, extension="vector", op="Muls", where=FLOAT | {"scalar": 0}):
    def evaluate(self, step: Step, operands: Operands, saturate: bool) -> Array:
        result = super().evaluate(step, operands, saturate)
        return np.zeros_like(result) if self.applies(step) else result


@fault(
    "On half, Maxs with -Inf and Mins with +Inf are plain moves, which do not saturate.",
    "half 的 Maxs 标量为 -Inf、Mins 标量为 +Inf 时被优化为直接拷贝，不做饱和处理。",
    [*bits(b48=0), elementwise("Maxs", "half", INF, -INF)],
)
class NeutralScalarSkipsSaturation(Faulty, extension="vector", where=HALF):
    def evaluate(self, step: Step, operands: Operands, saturate: bool) -> Array:
        neutral = (step["op"], step.get("scalar")) in (("Maxs", 0xFC00), ("Mins", 0x7C00))
        return super().evaluate(step, operands, saturate and not (neutral and self.applies(step)))


@fault(
    "Min on half knows NaN by its quiet bit, and takes a signalling NaN for Inf.",
    "half 的 Min 只凭 quiet 位识别 NaN，signaling NaN 被当作 Inf。",
    [*bits(b48=1), elementwise("Min", "half", 0x7C01, 1.0)],
)
class MinMissesSignallingNan(Faulty, extension="vector", op="Min", where=HALF):
    def evaluate(self, step: Step, operands: Operands, saturate: bool) -> Array:
        if self.applies(step):
            operands = [np.where(x & 0x7E00 == 0x7C00, x & 0xFC00, x) for x in operands]
        return super().evaluate(step, operands, saturate)


@fault(
    "Muls on uint32 holds its product in an int64, so one from 2^63 up clamps to 0.",
    "uint32 的 Muls 用 int64 保存乘积，不小于 2^63 的乘积被饱和到 0。",
    [*bits(b53=1), elementwise("Muls", "uint32_t", 2**32 - 1, 2**32 - 1)],
)
class MulsProductTurnsNegative(Faulty, extension="vector", op="Muls", where={"dtype": "uint32_t"}):
    def evaluate(self, step: Step, operands: Operands, saturate: bool) -> Array:
        if self.applies(step):
            return fit_integer(operands[0].astype(np.int64) * operands[1], "uint32_t", saturate)
        return super().evaluate(step, operands, saturate)
