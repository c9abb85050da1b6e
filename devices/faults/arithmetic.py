"""Faults in Add, Sub, Mul and Mmad."""

import numpy as np

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.formats import Array, elements_of, to_float
from ascert.devices.simple.rounding import fit_integer, to_narrow

from .kinds import Faulty, Misread
from .registry import fault
from .steps import BF16, E4M3, E5M2, HIF8, INF, bits, mmad, vector


@fault(
    "Bit 53 has the polarity of bit 59.", "第 53 位极性相反。", vector("Add", "int16_t", 32767, 1)
)
class Bit53Inverted(Faulty):
    def bit(self, number: int) -> bool:
        return super().bit(number) != (number == 53)


@fault(
    "Bit 53 acts only while bit 60 is 1.",
    "第 53 位仅在第 60 位为 1 时生效。",
    bits(b53=1, b60=0),
    vector("Add", "int32_t", 2**31 - 1, 1),
)
class Bit53NeedsBit60(Faulty):
    def bit(self, number: int) -> bool:
        return super().bit(number) and (number != 53 or super().bit(60))


@fault(
    "bfloat16 arithmetic saturates, as on A2 and A3.",
    "bfloat16 计算像 A2、A3 一样做饱和处理。",
    bits(b48=0),
    vector("Mul", BF16, 2.0**100, 2.0**100),
)
class Bfloat16Saturates(Faulty):
    def vector_saturates(self, dtype: str) -> bool:
        return super().vector_saturates("half" if dtype == BF16 else dtype)


@fault(
    "Bit 59 stops half arithmetic from saturating.",
    "第 59 位使 half 计算不再饱和。",
    bits(b48=0, b59=1),
    vector("Add", "half", 60000.0, 10000.0),
)
class Bit59ReachesArithmetic(Faulty):
    def vector_saturates(self, dtype: str) -> bool:
        return super().vector_saturates(dtype) and not (dtype == "half" and self.bit(59))


class WrongVector(Faulty):
    """Gets one vector operation on one type wrong."""

    op: str
    dtype: str

    def wrong(self, left: Array, right: Array, saturate: bool) -> Array:
        raise NotImplementedError

    def proper(self, left: Array, right: Array, saturate: bool) -> Array:
        return self.operate(self.op, self.dtype, left, right, saturate)

    def vector_result(self, step: Step) -> Array:
        if (step["op"], step.get("dtype")) != (self.op, self.dtype):
            return super().vector_result(step)
        left, right = (elements_of(step[name], self.dtype) for name in ("src0", "src1"))
        return self.wrong(left, right, self.vector_saturates(self.dtype))


@fault(
    "Sub on uint8 wraps under bit 53.",
    "第 53 位为 1 时 uint8 的 Sub 仍然回绕。",
    bits(b53=1),
    vector("Sub", "uint8_t", 0, 1),
)
class UnsignedSubNeverClamps(WrongVector, op="Sub", dtype="uint8_t"):
    def wrong(self, left: Array, right: Array, saturate: bool) -> Array:
        return self.proper(left, right, False)


@fault(
    "Add on int16 saturates at -MAX, not MIN.",
    "int16 的 Add 下限饱和到 -MAX 而不是 MIN。",
    bits(b53=1),
    vector("Add", "int16_t", -32768, -32768),
)
class AddStopsAtMinusMax(WrongVector, op="Add", dtype="int16_t"):
    def wrong(self, left: Array, right: Array, saturate: bool) -> Array:
        return self.proper(left, right, saturate).clip(-32767 if saturate else -32768)


@fault(
    "Sub on int32 adds the negated operand, which fails for MIN.",
    "int32 的 Sub 用取负再相加实现，遇到 MIN 出错。",
    bits(b53=1),
    vector("Sub", "int32_t", 0, -(2**31)),
)
class SubNegatesOperand(WrongVector, op="Sub", dtype="int32_t"):
    def wrong(self, left: Array, right: Array, saturate: bool) -> Array:
        return self.operate("Add", self.dtype, left, -right, saturate)


@fault(
    "A uint32 product is clamped after it overflows int64.",
    "uint32 的乘积在 int64 中溢出之后才做饱和处理。",
    bits(b53=1),
    vector("Mul", "uint32_t", 2**32 - 1, 2**32 - 1),
)
class ProductOverflowsInt64(WrongVector, op="Mul", dtype="uint32_t"):
    def wrong(self, left: Array, right: Array, saturate: bool) -> Array:
        return fit_integer(left.astype(np.int64) * right, self.dtype, saturate)


@fault(
    "Saturating half Add clamps its inputs first.",
    "half 的饱和 Add 先对输入做了饱和处理。",
    bits(b48=0),
    vector("Add", "half", -65504.0, INF),
)
class InputsClampedFirst(WrongVector, op="Add", dtype="half"):
    def wrong(self, left: Array, right: Array, saturate: bool) -> Array:
        if saturate:
            left, right = (codes - (codes & 0x7FFF == 0x7C00) for codes in (left, right))
        return self.proper(left, right, saturate)


@fault(
    "Bit 50 keeps NaN in saturating half Mul.",
    "第 50 位使 half 的饱和 Mul 保留 NaN。",
    bits(b48=0, b50=1),
    vector("Mul", "half", 300.0, 300.0),
    vector("Mul", "half", 0.0, INF),
)
class Bit50ReachesArithmetic(WrongVector, op="Mul", dtype="half"):
    def wrong(self, left: Array, right: Array, saturate: bool) -> Array:
        product = to_float(left, "half") * to_float(right, "half")
        return to_narrow(product, "half", "RINT", saturate, self.bit(50) or not saturate)


@fault("Add on bfloat16 truncates.", "bfloat16 的 Add 直接截断。", vector("Add", BF16, 256.0, 1.5))
class Bfloat16AddTruncates(WrongVector, op="Add", dtype=BF16):
    def wrong(self, left: Array, right: Array, saturate: bool) -> Array:
        return to_narrow(to_float(left, BF16) + to_float(right, BF16), BF16, "TRUNC", False, True)


@fault(
    "Mul on float never gives -0.", "float 的 Mul 不会得到 -0。", vector("Mul", "float", -1.0, 0.0)
)
class ProductLosesMinusZero(WrongVector, op="Mul", dtype="float"):
    def wrong(self, left: Array, right: Array, saturate: bool) -> Array:
        return self.proper(left, right, saturate) + np.float32(0)


@fault(
    "Bit 45 converts values and does not reinterpret bytes.",
    "第 45 位对数值做转换，而不是重新解释字节。",
    bits(b45=1),
    mmad(E4M3, E4M3, 0x08, 0x08),
)
class Bit45Converts(Faulty):
    def mmad(self, step: Step) -> Reply:
        if self.mmad_types(step)[0] != step["aType"]:
            for name in "ab":
                values = to_float(elements_of(step[name], E4M3), E4M3)
                step = step | {name: to_narrow(values, HIF8, "ROUND", True, False)}
        return super().mmad(step)


@fault(
    "Bit 45 also acts when only one matrix is e4m3fn.",
    "只有一个矩阵是 e4m3fn 时第 45 位也生效。",
    bits(b45=1),
    mmad(E5M2, E4M3, 0x3C, 0x08),
)
class Bit45ReachesMixedTypes(Faulty):
    def mmad_types(self, step: Step) -> tuple[str, str]:
        a_type, b_type = super().mmad_types(step)
        return a_type, HIF8 if b_type == E4M3 and self.bit(45) else b_type


@fault(
    "Bit 45 acts on the left matrix only.",
    "第 45 位只对左矩阵生效。",
    bits(b45=1),
    mmad(E4M3, E4M3, 0x08, 0x08),
)
class Bit45SkipsRightMatrix(Faulty):
    def mmad_types(self, step: Step) -> tuple[str, str]:
        return super().mmad_types(step)[0], step["bType"]


@fault(
    "Bit 45 acts only while bit 60 is 1.",
    "第 45 位仅在第 60 位为 1 时生效。",
    bits(b45=1, b60=0),
    mmad(E4M3, E4M3, 0x08, 0x08),
)
class Bit45NeedsBit60(Faulty):
    def bit(self, number: int) -> bool:
        return super().bit(number) and (number != 45 or super().bit(60))


@fault(
    "hifloat8 matrices are read as e4m3fn unless bit 45 is set.",
    "第 45 位为 0 时 hifloat8 矩阵被当作 e4m3fn。",
    mmad(HIF8, HIF8, 0x08, 0x08),
)
class Hifloat8NeedsBit45(
    Misread, op="Mmad", where={"aType": HIF8}, instead={"aType": E4M3, "bType": E4M3}
): ...
