"""Fast paths, bypasses and rounding shortcuts of the vector unit and the converters."""

import numpy as np

from ascert.devices.simple.core import Step
from ascert.devices.simple.formats import INTEGERS, Array, elements_of
from ascert.devices.simple.rounding import POWERS_PAST_24_BITS, fit_integer

from .kinds import Faulty, WrongCast
from .mechanisms import REGISTER, WrongArithmetic, exponent, lanes, repeated
from .registry import fault
from .steps import BF16, bits, cast, vector, widen


def across(reduce: np.ufunc, values: Array, like: Array) -> Array:
    """For each lane of `like`, the reduction over its register, or 0 if that is not full."""
    width = REGISTER // like.itemsize
    whole = values.size // width * width
    reduced = reduce.reduce(values[:whole].reshape(-1, width), axis=1)
    return np.pad(reduced.repeat(width), (0, values.size - whole))


def uniform(values: Array) -> Array:
    """The lanes of the full registers that hold one value throughout."""
    width = REGISTER // values.itemsize
    return across(np.logical_and, values == values[np.arange(values.size) & -width], values)


class Chained(Faulty):
    """Takes a bypass when the first operand of a step is the result of the vector step before."""

    def bypass(self, first: Step, step: Step, result: Array) -> Array:
        raise NotImplementedError

    def power_on(self) -> None:
        super().power_on()
        self.producer: dict[tuple[str, bytes], Step] = {}

    def vector_result(self, step: Step) -> Array:
        result, dtype = super().vector_result(step), step.get("srcType") or step["dtype"]
        operand = elements_of(step["src" if "src" in step else "src0"], dtype)
        if first := self.producer.get((dtype, operand.tobytes())):
            result = self.bypass(first, step, result)
        self.producer = {(step.get("dstType") or dtype, result.tobytes()): step}
        return result


@fault(
    "A Cast back to float of the last Cast's result returns the original, never rounded.",
    "把上一次 Cast 的结果转回 float 时，两次转换被相互抵消，返回未经舍入的原值。",
    [cast("float", "half", 2049.0), widen("half", "float", 2048.0)],
)
class CastRoundTripCancelled(Chained):
    def bypass(self, first: Step, step: Step, result: Array) -> Array:
        undone = first.get("srcType") == step.get("dstType") == "float"
        return elements_of(first["src"], "float") if undone else result


@fault(
    "A float Add on the result of the Mul before it is fused with that, and rounds only once.",
    "float 的 Add 以上一条 Mul 的结果为操作数时被融合为乘加，只舍入一次。",
    [vector("Mul", "float", 4097.0, 4097.0), vector("Add", "float", 16785408.0, -16785400.0)],
)
class MulAndAddContracted(Chained, op="Add", where={"dtype": "float"}):
    def bypass(self, first: Step, step: Step, result: Array) -> Array:
        if first["op"] != "Mul" or not self.applies(step):
            return result
        a, b, c = (elements_of(x, "float") for x in (first["src0"], first["src1"], step["src1"]))
        fused: Array = (a.astype(np.float64) * b + c).astype(np.float32)
        return fused


@fault(
    "The bypass from an integer Add to a Cast carries the sum before it wraps or clamps.",
    "整数 Add 到 Cast 的旁路传递的是回绕或饱和之前的和。",
    [vector("Add", "int32_t", 2**31 - 1, 2), widen("int32_t", "int64_t", 1 - 2**31)],
)
class BypassCarriesWideSum(Chained):
    def bypass(self, first: Step, step: Step, result: Array) -> Array:
        if first["op"] != "Add" or not {first["dtype"], step.get("dstType")} <= INTEGERS.keys():
            return result
        a, b = (elements_of(first[key], first["dtype"]) for key in ("src0", "src1"))
        return fit_integer(a.astype(np.int64) + b, step["dstType"], self.cast_saturates(step))


@fault(
    "With bit 60 clear, int16 to uint32 has no satMode of its own and takes the last Cast's.",
    "CTRL[60] 为 0 时，没有 satMode 的 int16 转 uint32 沿用上一次 Cast 的 NO_SAT。",
    [*bits(b60=0), cast("float", "half", 1.0, trait="NO_SAT"), widen("int16_t", "uint32_t", -5)],
)
class WideningInheritsTrait(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.trait = "UNKNOWN"

    def cast(self, step: Step, src: Array) -> Array:
        trait, self.trait = self.trait, step["satMode"]
        inherits = step["dstType"] == "uint32_t" and not self.bit(60)
        return super().cast(step | {"satMode": trait} if inherits else step, src)


@fault(
    "A register of int64 whose high words are all 0 or -1 goes to float by the int32 converter.",
    "整个寄存器的 int64 高 32 位都为 0 或 -1 时改走 int32 转 float 的通路，未核对第 31 位。",
    repeated(cast("int64_t", "float", 7, 3 * 2**30, trait="UNKNOWN"), 16),
)
class NarrowScreenOmitsSignBit(WrongCast, source="int64_t", target="float"):
    def wrong(self, step: Step, src: Array) -> Array:
        narrow = across(np.logical_and, (src >= -(2**32)) & (src < 2**32), src)
        return self.right(step, np.where(narrow, src.astype(np.int32), src))


@fault(
    "A lone subnormal half in a full register is redone by a scalar assist, always under RINT.",
    "整个寄存器中只有一个结果是 half 非规格化数时由标量辅助通路处理，且一律按 RINT 舍入。",
    cast("float", "half", *[1.0] * 63, 1.25 * 2.0**-24, mode="CEIL"),
)
class LoneSubnormalAssistRoundsEven(WrongCast, source="float", target="half"):
    def wrong(self, step: Step, src: Array) -> Array:
        tiny = (src != 0) & (np.abs(src) < 2.0**-14)
        lone = tiny & (across(np.add, tiny, src) == 1)
        return np.where(lone, self.right(step, src, roundMode="RINT"), self.right(step, src))


@fault(
    "int32 to int16 skips the clamp for a register of small magnitudes, and |MIN| is negative.",
    "int32 转 int16 在整个寄存器的绝对值都较小时跳过饱和，而 MIN 的绝对值仍为负数。",
    repeated(cast("int32_t", "int16_t", 5, -(2**31), mode="UNKNOWN"), 32),
)
class MagnitudeScreenPassesMin(WrongCast, source="int32_t", target="int16_t"):
    def wrong(self, step: Step, src: Array) -> Array:
        small = across(np.logical_and, np.abs(src) < 2**15, src)
        return np.where(small, src.astype(np.int16), self.right(step, src))


@fault(
    "int64 to float adds, not ORs, the sticky parts of its two words, and the sum can wrap to 0.",
    "int64 转 float 把高低两个字的粘滞部分相加而非相或，和回绕为 0 时粘滞位丢失。",
    cast("int64_t", "float", 2**60 + 2**33 - 1, mode="CEIL", trait="UNKNOWN"),
)
class StickyWordsAdded(WrongCast, source="int64_t", target="float"):
    def wrong(self, step: Step, src: Array) -> Array:
        dropped = POWERS_PAST_24_BITS.searchsorted(np.abs(src).view(np.uint64), "right")
        sticky = np.abs(src) & (1 << np.maximum(dropped - 1, 0)) - 1
        lost = (sticky >> 32) + sticky % 2**32 == 2**32
        return self.right(step, src - np.sign(src) * sticky * lost)


@fault(
    "Float Mul picks its exponent before rounding, so a significand that rounds up to 2 is halved.",
    "float 的 Mul 在舍入之前确定阶码，尾数乘积舍入进位到 2 时结果只有一半。",
    vector("Mul", "float", 0x3F800001, 0x3FFFFFFE),
)
class ProductExponentPickedEarly(WrongArithmetic, op="Mul", where={"dtype": "float"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        product = np.abs(np.frexp(left)[0].astype(np.float64) * np.frexp(right)[0])
        carries = (product < 0.5) & (product.astype(np.float32) == 0.5)
        return np.where(carries & (np.abs(result) > 2.0**-126), result / 2, result)


@fault(
    "Float Mul by a register of one power of two is a shift, which truncates subnormal results.",
    "float 的 Mul 在整个寄存器的乘数为同一个 2 的幂时改用移位，非规格化结果被截断。",
    lanes("Mul", "float", [0x00800003, 0x3F800000], [0.5, 0.5], 32),
)
class ScalingShiftTruncates(WrongArithmetic, op="Mul", where={"dtype": "float"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        scales = uniform(right) & (np.frexp(right)[0] == 0.5)
        cut = np.trunc(left.astype(np.float64) * right * 2.0**149) * 2.0**-149
        return np.where(scales, cut, result)


@fault(
    "Add of a bfloat16 register to itself increments the exponents, even of subnormals.",
    "bfloat16 寄存器与自身相加时直接把阶码加 1，非规格化数也不例外。",
    lanes("Add", BF16, [0x3F80, 0x0003], [0x3F80, 0x0003], 64),
)
class DoublingIncrementsExponent(WrongArithmetic, op="Add", where={"dtype": BF16}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        subnormal = (left & 0x7F80 == 0) & (left & 0x7F != 0)
        doubled = across(np.logical_and, left == right, left)
        return np.where(doubled & subnormal, left + 0x80, result)


@fault(
    "Float Sub from a register of one value runs as a negated vector minus scalar, and gives -0.",
    "float 的 Sub 在被减数整个寄存器相同时改为矢量减标量再取负，相等的元素得到 -0。",
    lanes("Sub", "float", [3.0, 3.0], [1.0, 3.0], 32),
)
class ScalarMinuendNegatesZero(WrongArithmetic, op="Sub", where={"dtype": "float"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        return np.where(uniform(left) & ~uniform(right), -(right - left), result)


@fault(
    "int16 Mul skips the clamp for a register whose operands have 16 bits between them, not 15.",
    "int16 的 Mul 在整个寄存器两个操作数的位宽之和不超过 16（应为 15）时跳过饱和。",
    bits(b53=1),
    lanes("Mul", "int16_t", [*[200] * 128, 1000], [*[250] * 128, 1000]),
)
class WidthScreenForgetsSign(WrongArithmetic, op="Mul", where={"dtype": "int16_t"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        a, b = (across(np.maximum, exponent(side.astype("f4")), side) for side in (left, right))
        return np.where(a + b == 16, left * right, result)
