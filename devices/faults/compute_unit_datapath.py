"""Faults in the forwarding, reuse and narrow datapaths of the vector and cube units."""

import numpy as np

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.formats import Array, elements_of, to_float
from ascert.devices.simple.rounding import to_narrow

from .kinds import Stateful
from .mechanisms import WrongArithmetic, WrongMmad, dot, lanes
from .registry import fault
from .steps import E4M3, E5M2, INF, bits, cast, mmad, vector


def matrices(step: Step) -> tuple[Array, Array]:
    a, b = (to_float(elements_of(step[x], step[f"{x}Type"]), step[f"{x}Type"]) for x in "ab")
    return a.reshape(step["m"], step["k"]), b.reshape(step["k"], step["n"])


@fault(
    "half Mul straight after a Cast with a directed round mode rounds in that mode.",
    "紧跟定向舍入 Cast 的 half Mul 沿用了该舍入模式。",
    [cast("float", "half", 1.0, mode="CEIL"), vector("Mul", "half", 0x3C01, 0x3C01)],
)
class MulInheritsRoundMode(WrongArithmetic, Stateful, op="Mul", where={"dtype": "half"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        if (mode := self.previous.get("roundMode")) not in ("FLOOR", "CEIL", "TRUNC"):
            return result
        exact, saturate = to_float(left, "half") * to_float(right, "half"), self.half_saturates()
        return to_narrow(exact, "half", mode, saturate, not saturate)


@fault(
    "A float Add of the product just before is fused with that Mul, and rounds only once.",
    "以上一条 Mul 的结果为输入的 float Add 被融合成乘加，只舍入一次。",
    [vector("Mul", "float", 4097.0, 4097.0), vector("Add", "float", 16785408.0, -16785408.0)],
)
class MulAndAddFused(WrongArithmetic, Stateful, op=("Add", "Mul"), where={"dtype": "float"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        if step["op"] == "Mul":
            self.held = step, result.tobytes(), left.astype(np.float64) * right
        elif self.held and self.held[0] is self.previous and self.held[1] == left.tobytes():
            result = (self.held[2] + right).astype(np.float32)
        return result


@fault(
    "Sub of two identical vectors gives zeros without a look at Inf and NaN.",
    "两个相同向量的 Sub 直接输出全零，不考虑 Inf 和 NaN。",
    vector("Sub", "float", INF, INF),
)
class SelfSubIsZeroIdiom(WrongArithmetic, op="Sub"):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        return np.zeros_like(result) if left.tobytes() == right.tobytes() else result


@fault(
    "The result cache ignores the order of the operands, for Sub too.",
    "结果缓存不区分操作数的顺序，对 Sub 也是如此。",
    [vector("Sub", "int16_t", 5, 3), vector("Sub", "int16_t", 3, 5)],
)
class ResultCacheCommutesSub(WrongArithmetic, Stateful):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        key = step["op"], step["dtype"], self.ctrl, {left.tobytes(), right.tobytes()}
        if self.held and self.held[0] == key:
            result = self.held[1]
        self.held = key, result
        return result


@fault(
    "int32 vectors whose magnitudes all fit 16 bits take a multiplier with no overflow check.",
    "绝对值都不超过 16 位的 int32 向量走不检查溢出的乘法通路。",
    bits(b53=1),
    [vector("Mul", "int32_t", 2**20, 2**20), vector("Mul", "int32_t", 50000, 50000)],
)
class ShortMulSkipsOverflow(WrongArithmetic, op="Mul", where={"dtype": "int32_t"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        short = (abs(np.append(left, right).astype(np.int64)) < 2**16).all()
        return self.operate("Mul", "int32_t", left, right, False) if short else result


@fault(
    "A float product is rounded to 24 bits before it is denormalised, and so rounds twice.",
    "float 乘积先舍入到 24 位再做非规格化移位，因此舍入了两次。",
    vector("Mul", "float", 0x00000003, 0x3E2AAAAB),
)
class FloatProductRoundsBeforeShift(WrongArithmetic, op="Mul", where={"dtype": "float"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        fraction, exponent = np.frexp(left.astype(np.float64) * right)
        twice = np.ldexp(fraction.astype(np.float32).astype(np.float64), exponent)
        return np.where(abs(result) < 2.0**-126, twice.astype(np.float32), result)


@fault(
    "Two int8 lanes share one clamp direction, which is wrong when they overflow opposite ways.",
    "相邻两个 int8 通道共用一个饱和方向，二者反向溢出时出错。",
    bits(b53=1),
    lanes("Sub", "int8_t", [100, -100], [-100, 100]),
)
class LanePairSharesClampDirection(WrongArithmetic, where={"dtype": "int8_t"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        clamped = result != self.operate(step["op"], "int8_t", left, right, False)
        low = 2 * np.flatnonzero(clamped[:-1:2] & clamped[1::2])
        result[low] = result[low + 1]
        return result


@fault(
    "A right matrix that stays resident is not decoded again after bit 45 changes.",
    "第 45 位改变后，驻留的右矩阵不会重新解码。",
    [mmad(E4M3, E4M3, 8, 8), *bits(b45=1), mmad(E4M3, E4M3, 8, 8)],
)
class ResidentMatrixKeepsDecoding(Stateful):
    def mmad_types(self, step: Step) -> tuple[str, str]:
        a_type, b_type = super().mmad_types(step)
        key = [step[name] for name in ("aType", "bType", "k", "b")]
        if not self.held or self.held[0] != key:
            self.held = key, b_type
        return a_type, self.held[1]


@fault(
    "Two matrices with the same bytes are decoded once, even when their types differ.",
    "字节相同的两个矩阵只解码一次，即使二者类型不同。",
    mmad(E4M3, E5M2, 0x38, 0x38),
)
class EqualMatricesDecodedOnce(Stateful):
    def mmad_types(self, step: Step) -> tuple[str, str]:
        a_type, b_type = super().mmad_types(step)
        return a_type, a_type if step["a"] == step["b"] else b_type


@fault(
    "Mmad adds neighbouring int8 products in 16 bits, which two products of -128 overflow.",
    "Mmad 用 16 位累加相邻的两个 int8 乘积，两个 -128 的平方相加时溢出。",
    dot("int8_t", [-128, -128], [-128, -128]),
)
class ProductPairHas16Bits(Stateful):
    def mmad(self, step: Step) -> Reply:
        if step["aType"] != "int8_t":
            return super().mmad(step)
        a, b = (matrix.astype(np.int32) for matrix in matrices(step))
        total = np.zeros((step["m"], step["n"]), np.int32)
        for k in range(0, step["k"], 2):
            total += (a[:, k : k + 2] @ b[k : k + 2]).astype(np.int16)
        return {"data": total.tobytes().hex()}


@fault(
    "A zero times a large half sets the alignment of the adder tree, and tiny products drop out.",
    "零与较大 half 的乘积也参与加法树对阶，很小的乘积因此被移出。",
    dot("half", [0.0, 2.0**-14], [32768.0, 2.0**-14]),
)
class ZeroProductSetsAlignment(WrongMmad, where={"aType": "half"}):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        a_exp, b_exp = (np.frexp(np.maximum(abs(x), 2.0**-14))[1] for x in (a, b))
        unit = 2.0 ** ((a_exp[:, :, None] + b_exp).max(axis=1, keepdims=True) - 28)
        return np.asarray((np.trunc(a[:, :, None] * b / unit) * unit).sum(axis=1))


@fault(
    "Mmad skips a left matrix of zeros, and with it the clearing of the accumulator.",
    "左矩阵全零时 Mmad 跳过计算，也跳过了累加器清零。",
    [mmad("int8_t", "int8_t", 2, 3), mmad("int8_t", "int8_t", 0, 3)],
)
class ZeroSkipLeavesAccumulator(Stateful):
    def mmad(self, step: Step) -> Reply:
        data = super().mmad(step)["data"]
        if not any(bytes.fromhex(step["a"])):
            data = ((self.held or "") + data)[: len(data)]
        self.held = data
        return {"data": data}
