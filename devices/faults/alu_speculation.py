"""Faults in what the vector unit assumes about a register, or keeps from the step before."""

import numpy as np

from ascert.devices.simple.core import Step
from ascert.devices.simple.formats import INTEGERS, STORAGE, Array, elements_of

from .alu_fast_paths import Chained, across, uniform
from .kinds import Faulty, WrongCast
from .mechanisms import REGISTER, WrongArithmetic, lanes, repeated
from .registry import fault
from .steps import BF16, NAN, bits, cast, vector


def full(values: Array) -> Array:
    """The lanes of the full registers."""
    return across(np.logical_and, np.ones(values.size, bool), values)


@fault(
    "A register of floats with equal minimum and maximum is converted once, its NaNs included.",
    "整个寄存器的 float 最小值与最大值相等时只转换一次再广播，而该比较忽略了 NaN。",
    cast("float", "half", *[3.0] * 63, NAN),
)
class SplatScreenIgnoresNan(WrongCast, source="float"):
    def wrong(self, step: Step, src: Array) -> Array:
        least, most = across(np.fmin, src, src), across(np.fmax, src, src)
        return self.right(step, np.where(full(src) & (least == most) & np.isnan(src), least, src))


@fault(
    "float to half skips rounding for a register with 13 zero low bits, even for subnormals.",
    "整个寄存器的 float 低 13 位都为 0 时转 half 跳过舍入，非规格化结果因此被截断。",
    repeated(cast("float", "half", 1.0, 1.75 * 2.0**-24), 32),
)
class ExactScreenForgetsSubnormals(WrongCast, source="float", target="half"):
    def wrong(self, step: Step, src: Array) -> Array:
        exact = across(np.logical_and, src.view(np.uint32) & 0x1FFF == 0, src)
        return np.where(exact, self.right(step, src, roundMode="TRUNC"), self.right(step, src))


@fault(
    "The NaN mask of a register of half is tested in 64 bits, so a NaN above them acts as Inf.",
    "half 寄存器的 NaN 掩码只检查低 64 位，仅出现在后 64 个元素中的 NaN 被当作 Inf 转换。",
    cast("half", "int16_t", *[1.0] * 127, NAN),
)
class NanMaskTestsLowLanes(WrongCast, source="half"):
    def wrong(self, step: Step, src: Array) -> Array:
        nan = src & 0x7FFF > 0x7C00
        seen = across(np.logical_or, nan & (np.arange(src.size) % 128 < 64), src)
        return self.right(step, np.where(nan & full(src) & ~seen, src & 0xFC00, src))


@fault(
    "float to int32 mends up to 8 lanes out of range, but redoes the register only from 10 on.",
    "float 转 int32 的修正队列只容纳 8 个越界元素，整寄存器重算却从 10 个起，第 9 个得到 MIN。",
    cast("float", "int32_t", *[1.0] * 55, *[3e9] * 9),
)
class FixupQueueOneShort(WrongCast, source="float", target="int32_t"):
    def wrong(self, step: Step, src: Array) -> Array:
        result, outside = self.right(step, src), ~(np.abs(src) < 2.0**31)
        result[np.flatnonzero(outside & (across(np.add, outside, src) == 9))[8::9]] = -(2**31)
        return result


@fault(
    "int32 to uint16 skips the clamp if the high halves of a register add up, not OR, to 0.",
    "int32 转 uint16 把整个寄存器的高 16 位相加而非相或，上溢与下溢抵消时跳过饱和。",
    cast("int32_t", "uint16_t", *[1] * 62, -5, 70000, mode="UNKNOWN"),
)
class HighHalvesCancelInScreen(WrongCast, source="int32_t", target="uint16_t"):
    def wrong(self, step: Step, src: Array) -> Array:
        fits = full(src) & (across(np.add, src >> 16, src) == 0)
        return np.where(fits, src.astype(np.uint16), self.right(step, src))


@fault(
    "ODD is TRUNC with a flag, which a Cast to bfloat16 heeds but only one to half rewrites.",
    "ODD 由 TRUNC 加一个标志实现，该标志只在转 half 时更新，却也作用于转 bfloat16。",
    [cast("float", "half", 1.0, mode="ODD"), cast("float", BF16, 0x3F800001, mode="TRUNC")],
)
class OddFlagReachesBfloat16(WrongCast, source="float"):
    def power_on(self) -> None:
        super().power_on()
        self.odd = False

    def wrong(self, step: Step, src: Array) -> Array:
        if step["dstType"] == "half":
            self.odd = step["roundMode"] == "ODD"
        jams = self.odd and (step["dstType"], step["roundMode"]) == (BF16, "TRUNC")
        return self.right(step, src, roundMode="ODD" if jams else step["roundMode"])


@fault(
    "The clamp limits of a Cast are reloaded when its source or width changes, not its sign.",
    "Cast 的饱和上下限只在源类型或目的位宽变化时重新加载，仅符号性改变时沿用旧值。",
    [cast("int32_t", target, 40000, mode="UNKNOWN") for target in ("int16_t", "uint16_t")],
)
class ClampLimitsKeyedByWidth(WrongCast):
    def power_on(self) -> None:
        super().power_on()
        self.limits: dict[tuple[str, int], str] = {}

    def wrong(self, step: Step, src: Array) -> Array:
        target: str = step["dstType"]
        if target not in INTEGERS or step["satMode"] == "UNKNOWN":
            return self.right(step, src)
        key = step["srcType"], STORAGE[target].itemsize
        self.limits = {key: self.limits.get(key, target)}
        return self.right(step, src, dstType=self.limits[key]).view(STORAGE[target])


@fault(
    "A register of int32 times itself goes to a squarer, which clamps only from 65536 up.",
    "int32 寄存器与自身相乘时改用平方器，而它只在绝对值不小于 65536 时才饱和。",
    [*bits(b53=1), lanes("Mul", "int32_t", [50000, 70000], [50000, 70000], 32)],
)
class SquarerHasUnsignedLimit(WrongArithmetic, op="Mul", where={"dtype": "int32_t"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        squares = across(np.logical_and, left == right, left) & (np.abs(left / 2**16) < 1)
        return np.where(squares, left * right, result)


@fault(
    "A Sub of the operand that the Add before it added returns that Add's other operand.",
    "Sub 减去上一条 Add 刚加上的操作数时两条指令被相互抵消，舍入和饱和都没有发生。",
    [vector("Add", "half", 1.0, 4096.0), vector("Sub", "half", 4096.0, 4096.0)],
)
class AddAndSubCancelled(Chained):
    def bypass(self, first: Step, step: Step, result: Array) -> Array:
        if (first["op"], step["op"]) != ("Add", "Sub"):
            return result
        added, taken = (elements_of(each["src1"], step["dtype"]) for each in (first, step))
        return elements_of(first["src0"], step["dtype"]) if np.array_equal(added, taken) else result


@fault(
    "int16 Mul by a register of 2^n - 1 is a shift and a Sub, and the shift saturates by itself.",
    "int16 的 Mul 在整个寄存器的乘数为 2^n - 1 时改为移位再相减，而移位的中间结果先被饱和。",
    [*bits(b53=1), lanes("Mul", "int16_t", [4500], [7], 128)],
)
class ShiftAndSubtractClampsEarly(WrongArithmetic, op="Mul", where={"dtype": "int16_t"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        power = right.astype(np.int64) + 1
        reduced = uniform(right) & (right > 1) & (right & power == 0) & self.bit(53)
        return np.where(reduced, np.clip(left * power, -(2**15), 2**15 - 1) - left, result)


@fault(
    "Sub negates its second operand in the operand cache, and an Add that reuses it subtracts.",
    "Sub 在操作数缓存中就地对减数取负，随后复用该操作数（至少一个寄存器）的 Add 变成了减法。",
    [lanes(op, "float", [left], [2.0], 64) for op, left in (("Sub", 5.0), ("Add", 7.0))],
)
class CachedOperandStaysNegated(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.negated: tuple[str, bytes] | None = None

    def vector_result(self, step: Step) -> Array:
        negated, self.negated = self.negated, None
        if step["op"] in ("Add", "Sub"):
            key = step["dtype"], elements_of(step["src1"], step["dtype"]).tobytes()
            if key == negated or (step["op"] == "Sub" and len(key[1]) >= REGISTER):
                step, self.negated = step | {"op": "Sub"}, key
        return super().vector_result(step)


@fault(
    "The integer clamp is gated off after 16 registers with no overflow, and wakes one too late.",
    "连续 16 个寄存器没有溢出后整数饱和逻辑被门控关闭，再次溢出时晚一个寄存器才唤醒。",
    [*bits(b53=1), lanes("Add", "int32_t", [*[1] * 1024, 2**31 - 1], [1] * 1025)],
)
class IdleClampWakesLate(WrongArithmetic):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        if step["dtype"] not in INTEGERS:
            return result
        wrapped = self.operate(step["op"], step["dtype"], left, right, False)
        register = np.arange(left.size) * left.itemsize // REGISTER
        busy = np.unique(register[wrapped != result])
        return np.where(np.isin(register, busy[np.diff(busy, prepend=-1) > 16]), wrapped, result)


@fault(
    "The rounding increment of float Mul leaves the low 16 bits only if all 23 are ones.",
    "float 的 Mul 舍入加一时，低 16 位的进位只在整个尾数全为 1 时才向上传递。",
    vector("Mul", "float", 0x3F800001, 0x3FDFFFFE),
)
class RoundingCarryStopsAtHalfWord(WrongArithmetic, op="Mul", where={"dtype": "float"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        codes, up = result.view(np.uint32), np.abs(result) > np.abs(left.astype("f8") * right)
        codes[up & (codes & 0xFFFF == 0) & (codes & 0x7FFFFF != 0)] -= 0x10000
        return result
