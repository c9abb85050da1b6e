"""Faults in the comparators, exponent paths and overflow tests of Add, Sub and Mul."""

import numpy as np

from ascert.devices.simple.core import Step
from ascert.devices.simple.formats import Array

from .mechanisms import REGISTER, WrongArithmetic, exponent, lanes
from .registry import fault
from .steps import INF, bits, vector


@fault(
    "The float adder orders its operands by their high halves, so close ones get the wrong sign.",
    "float 加法器只按高 16 位比较操作数大小，两数相近时差的符号出错。",
    vector("Sub", "float", 1.0, 1.0 + 2.0**-10),
)
class OperandSwapComparesHighHalves(WrongArithmetic, op=("Add", "Sub"), where={"dtype": "float"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        a, b = (operand.view(np.uint32) & 0x7FFFFFFF for operand in (left, right))
        subtracts = (np.signbit(left) == np.signbit(right)) == (step["op"] == "Sub")
        return np.where(subtracts & (a >> 16 == b >> 16) & (a < b), -result, result)


@fault(
    "The exponent of a float product has 9 bits, so the deepest underflows are taken for overflow.",
    "float 乘积的指数只有 9 位，极深的下溢被误判为上溢。",
    vector("Mul", "float", 2.0**-140, 2.0**-120),
)
class ProductExponentHas9Bits(WrongArithmetic, op="Mul", where={"dtype": "float"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        biased = exponent(left) + exponent(right) - 2 + 127
        return np.where(biased < -128, np.copysign(INF, result), result)


@fault(
    "Saturating uint32 Sub takes its borrow from adding the negated operand, so x - 0 gives 0.",
    "uint32 的饱和 Sub 根据加上相反数后的进位判断借位，x - 0 因此得到 0。",
    bits(b53=1),
    vector("Sub", "uint32_t", 7, 0),
)
class NegatedZeroLosesCarry(WrongArithmetic, op="Sub", where={"dtype": "uint32_t"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        return np.where(right == 0, 0, result) if self.bit(53) else result


@fault(
    "int32 Mul finds overflow by dividing back, which it skips for -1, so MIN times -1 stays MIN.",
    "int32 的 Mul 用回除法检测溢出，乘数为 -1 时跳过检测，MIN 乘 -1 仍得 MIN。",
    bits(b53=1),
    lanes("Mul", "int32_t", [-(2**31), 2**30], [-1, 4]),
)
class OverflowTestSkipsMinusOne(WrongArithmetic, op="Mul", where={"dtype": "int32_t"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        return np.where(right == -1, -left, result)


@fault(
    "Add and Sub of a register of zeros become a move, which bypasses the saturation of half.",
    "加减整寄存器的零被优化成搬移，绕过了 half 的饱和处理。",
    bits(b48=0),
    lanes("Add", "half", [INF], [0.0], REGISTER // 2),
)
class ZeroRegisterBecomesMove(WrongArithmetic, op=("Add", "Sub"), where={"dtype": "half"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        count = REGISTER // 2
        registers = right[: right.size // count * count].reshape(-1, count)
        moved = np.flatnonzero(np.repeat(~registers.any(axis=1), count))
        result[moved] = left[moved]
        return result
