"""Faults in how Mmad screens, pads and multiplies its operands."""

import numpy as np

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.formats import FLOAT8, STORAGE, Array, elements_of

from .kinds import Faulty
from .mechanisms import WrongMmad, exponent, matmul
from .registry import fault
from .steps import BF16, E4M3, HIF8, bits, mmad


@fault(
    "Under bit 45 the NaN screen still zeroes 0x7F and 0xFF, which are numbers in hifloat8.",
    "CTRL[45] 置位时 NaN 过滤仍按 e4m3fn 把 0x7F 和 0xFF 清零，而它们在 hifloat8 中是正常数值。",
    bits(b45=1, b48=0),
    mmad(E4M3, E4M3, 0x7F, 0x08),
)
class NanScreenIgnoresBit45(Faulty):
    def mmad(self, step: Step) -> Reply:
        if step["aType"] == E4M3 and self.mmad_types(step)[0] == HIF8 and not self.bit(48):
            for key in ("a", "b"):
                codes = elements_of(step[key], E4M3)
                step = step | {key: np.where(codes & 0x7F == 0x7F, 0, codes).tobytes().hex()}
        return super().mmad(step)


@fault(
    "Mmad on 8-bit floats aligns each 32 products to the largest, and keeps only 14 bits of them.",
    "8 位浮点的 Mmad 把每 32 个乘积对齐到其中的最大者，且只保留 14 位。",
    matmul(E4M3, 1, 2, 1, [16.0, 0.125], [16.0, 0.125]),
)
class Float8AdderTreeHas14Bits(WrongMmad):
    def applies(self, step: Step) -> bool:
        return step["aType"] in FLOAT8

    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        total = np.zeros((len(a), b.shape[1]))
        for at in range(0, len(b), 32):
            products = a[:, at : at + 32, None] * b[at : at + 32]
            unit = 2.0 ** (exponent(np.abs(products).max(axis=1)) - 14)
            total += np.trunc(products / unit[:, None]).sum(axis=1) * unit
        return total


@fault(
    "A part tile of k is not cleared, so it still holds the operands of a deeper Mmad before it.",
    "k 方向不满的分形没有清零，残留着上一次 k 更大的 Mmad 的操作数。",
    matmul("half", 1, 16, 1, [1.0], [1.0]),
    matmul("half", 1, 12, 1, [1.0], [1.0]),
)
class DepthTailKeepsOldOperands(WrongMmad):
    def power_on(self) -> None:
        super().power_on()
        self.resident: dict[str, tuple[Array, Array]] = {}

    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        product: Array = a @ b
        (m, k), n = a.shape, b.shape[1]
        old_a, old_b = self.resident.get(step["aType"], (a, b))
        tail = slice(k, k + -k % (32 // STORAGE[step["aType"]].itemsize))
        stale = old_a[:m, tail] @ old_b[tail, :n]
        product[: len(stale), : stale.shape[1]] += stale
        self.resident = {step["aType"]: (a, b)}
        return product


@fault(
    "Whole tiles of int8 move each left sign onto the right element, which fails for -128.",
    "int8 的完整分形把左矩阵元素的符号转移到右矩阵元素上，而 -128 无法取反。",
    matmul("int8_t", 1, 32, 1, [-1], [-128]),
)
class SignTransferOverflows(WrongMmad, where={"aType": "int8_t"}):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        body = len(b) // 32 * 32
        product: Array = a @ b + 256 * np.minimum(a[:, :body], 0) @ (b[:body] == -128)
        return product


@fault(
    "Mmad gates off a bfloat16 or float operand whose exponent field is 0, subnormals included.",
    "Mmad 对指数域为 0 的 bfloat16 或 float 操作数做零值门控，非规格化数也被当作零。",
    mmad(BF16, BF16, 2.0**-130, 2.0**100),
)
class ZeroGateTestsExponentOnly(WrongMmad):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        a, b = (np.where(np.abs(operand) < 2.0**-126, 0, operand) for operand in (a, b))
        product: Array = a @ b
        return product
