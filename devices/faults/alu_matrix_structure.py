"""Faults in how the cube and atomic units exploit the structure of their operands."""

import numpy as np

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.formats import STORAGE, Array, to_float

from .kinds import Faulty
from .mechanisms import WrongMmad, chopped, fill, matmul, read
from .registry import fault
from .steps import BF16, E4M3, E5M2, OUT, bits, call, copy, mmad, widen

TILE = 16


def depth(step: Step) -> int:
    """The elements of k in one tile."""
    return 32 // STORAGE[step["aType"]].itemsize


class SkipsAtomicAdd(Faulty):
    """Leaves GM as it is when an atomic add of a line or more looks like no change."""

    def idle(self, old: Array, new: Array) -> bool:
        raise NotImplementedError

    def combine(self, op: str, dtype: str, old: bytes, incoming: bytes) -> bytes:
        left, right = (to_float(np.frombuffer(x, STORAGE[dtype]), dtype) for x in (old, incoming))
        if op == "Add" and len(old) >= 128 and self.idle(left, right):
            return old
        return super().combine(op, dtype, old, incoming)


@fault(
    "The filter of silent stores sits before the adder, and drops an atomic add equal to GM.",
    "冗余写过滤位于加法器之前，不小于 128 字节且与 GM 原值相同的原子累加被丢弃。",
    [fill("GM", 0, 128, 5), fill("UB", 0, 128, 5), call("SetAtomicAdd", dtype="int8_t")],
    [copy(OUT, blockLen=4), read("GM", 0, 32)],
)
class SilentFilterPrecedesAdder(SkipsAtomicAdd):
    def idle(self, old: Array, new: Array) -> bool:
        return np.array_equal(old, new)


@fault(
    "An atomic add is skipped as all zeros when its largest element, not magnitude, is 0.",
    "原子累加用最大值而非最大绝对值判断是否全零，只含零和负数的数据被整体跳过。",
    [fill("GM", 0, 128, 5), fill("UB", 0, 128, 0), fill("UB", 0, 8, 0xFF)],
    [call("SetAtomicAdd", dtype="int8_t"), copy(OUT, blockLen=4), read("GM", 0, 32)],
)
class ZeroScreenTakesMaximum(SkipsAtomicAdd):
    def idle(self, old: Array, new: Array) -> bool:
        return bool(new.max() == 0)


@fault(
    "A square matrix times itself is taken for a Gram matrix, and one triangle is mirrored.",
    "方阵与自身相乘被当作 Gram 矩阵，只计算上三角再镜像到下三角。",
    matmul("half", 16, 16, 16, [1.0, 2.0], [1.0, 2.0]),
)
class SelfProductMirrored(WrongMmad):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        product: Array = a @ b
        if len(a) >= TILE and np.array_equal(a, b):
            product = np.triu(product) + np.triu(product, 1).T
        return product


@fault(
    "The test for an identity on the right reads only the diagonal and what lies below it.",
    "判断右矩阵是否为单位阵时只检查对角线及其下方，单位上三角阵也被跳过。",
    matmul("half", 1, 2, 2, [1.0, 2.0], [1.0, 3.0, 0.0, 1.0]),
)
class IdentityTestReadsOneTriangle(WrongMmad):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        return a if np.array_equal(np.tril(b), np.eye(len(b))) else a @ b


@fault(
    "A left row reuses the result of the row above if their whole tiles match, whatever k's tail.",
    "左矩阵某行与上一行的完整分形相同时复用其结果，没有比较 k 方向的尾部。",
    matmul("half", 2, 17, 1, [*[1.0] * 33, 2.0], [1.0]),
)
class RowReuseIgnoresDepthTail(WrongMmad):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        product: Array = a @ b
        if body := len(b) // depth(step) * depth(step):
            for row in np.flatnonzero((a[1:, :body] == a[:-1, :body]).all(axis=1)):
                product[row + 1] = product[row]
        return product


@fault(
    "The right matrix stays tiled while its bytes stay, even if k and n change.",
    "右矩阵的字节不变时沿用已排好的分形，即使 k 和 n 已经改变。",
    matmul("half", 1, 2, 3, [1.0], [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]),
    matmul("half", 1, 3, 2, [1.0], [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]),
)
class ResidentTilesKeepShape(WrongMmad):
    def power_on(self) -> None:
        super().power_on()
        self.resident = np.zeros((0, 0))

    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        if not np.array_equal(self.resident.ravel(), b.ravel()):
            self.resident = b
        k, n = b.shape
        product: Array = a @ np.pad(self.resident, ((0, k), (0, n)))[:k, :n]
        return product


@fault(
    "The zero test of a left tile masks sign bits for int8 too, and skips one of 0 and -128.",
    "左矩阵分形的全零判断对 int8 也屏蔽符号位，只含 0 和 -128 的分形被跳过。",
    matmul("int8_t", 16, 32, 1, [0, -128], [1]),
)
class ZeroTileTestMasksSign(WrongMmad, where={"aType": "int8_t"}):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        for row, column in np.ndindex(len(a) // TILE, len(b) // 32):
            tile = a[row * TILE :, column * 32 :][:TILE, :32]
            if not (tile % 128).any():
                tile[:] = 0
        product: Array = a @ b
        return product


@fault(
    "A run of zero tiles of the left matrix advances the right matrix by only one tile.",
    "左矩阵连续多个全零分形被一次跳过时，右矩阵只前进一个分形。",
    matmul("half", 1, 48, 1, [*[0.0] * 32, *[1.0] * 16], [*[1.0] * 32, *[2.0] * 16]),
)
class ZeroRunAdvancesOneTile(WrongMmad):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        total, size = np.zeros((len(a), b.shape[1])), depth(step)
        at, skipping = 0, False
        for k in range(0, len(b), size):
            tile = a[:, k : k + size]
            total += tile @ b[at : at + tile.shape[1]]
            at += 0 if skipping and not tile.any() else size
            skipping = not tile.any()
        return total


@fault(
    "Mmad on float runs as bfloat16 if the first left tile and the right matrix fit that type.",
    "float 的 Mmad 只抽查左矩阵的首个分形和右矩阵，能用 bfloat16 表示就整体按其精度计算。",
    matmul("float", 17, 1, 1, [*[1.0] * 16, 257.0], [3.0]),
)
class PrecisionProbeReadsFirstTile(WrongMmad, where={"aType": "float"}):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        fits = all(np.array_equal(chopped(x, 8), x) for x in (a[:TILE, : depth(step)], b))
        product: Array = (chopped(a, 8) if fits else a) @ b
        return product


@fault(
    "Large even float shapes take a Strassen step, whose sums mix rows of different scale.",
    "各维均为不小于 64 的偶数时浮点 Mmad 采用一层 Strassen 算法，量级不同的行相加后丢失精度。",
    matmul(BF16, 64, 64, 64, [*[2.0**30] * 2048, *[1.0] * 2048], [1.0]),
)
class StrassenStepMixesScales(WrongMmad):
    def applies(self, step: Step) -> bool:
        return step["aType"] != "int8_t" and all(step[x] >= 64 and step[x] % 2 == 0 for x in "mnk")

    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        (p, q, r, s), (t, u, v, w) = (
            [part for half in np.vsplit(x.astype("f4"), 2) for part in np.hsplit(half, 2)]
            for x in (a, b)
        )
        m1, m2, m3, m4 = (p + s) @ (t + w), (r + s) @ t, p @ (u - w), s @ (v - t)
        m5, m6, m7 = (p + q) @ w, (r - p) @ (t + u), (q - s) @ (v + w)
        return np.block([[m1 + m4 - m5 + m7, m3 + m5], [m2 + m4, m1 - m2 + m3 + m6]])


@fault(
    "Two fp8 matrices with the same bytes are decoded once, even if their types differ.",
    "两个 fp8 矩阵的字节相同时只解码一次，即使二者的数据类型不同。",
    mmad(E4M3, E5M2, 0x44, 0x44),
)
class EqualOperandsDecodedOnce(WrongMmad):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        product: Array = a @ (a.reshape(b.shape) if step["a"] == step["b"] else b)
        return product


@fault(
    "A left matrix equal to the last result is forwarded from L0C, still in panels of 16 columns.",
    "左矩阵恰为上一次 Mmad 的结果时直接从 L0C 转发，却仍是每 16 列一组的 NZ 排布。",
    matmul("float", 2, 1, 32, [1.0, 2.0], [1.0]),
    matmul("float", 2, 32, 1, [*[1.0] * 32, *[2.0] * 32], [1.0]),
)
class ForwardedResultStaysTiled(WrongMmad):
    def power_on(self) -> None:
        super().power_on()
        self.result: Array = np.zeros((0, 0))

    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        if step["aType"] == "float" and np.array_equal(a, self.result):
            panels = [a[:, k : k + TILE].ravel() for k in range(0, len(b), TILE)]
            a = np.concatenate(panels).reshape(a.shape)
        self.result = a @ b
        return self.result


@fault(
    "Cast shares its e4m3fn table with Mmad, which leaves it filled for hifloat8 under bit 45.",
    "Cast 与 Mmad 共用 e4m3fn 解码表，CTRL[45] 置位时的 Mmad 把它留在 hifloat8 状态。",
    [*bits(b45=1), mmad(E4M3, E4M3, 0x38, 0x38), widen(E4M3, "float", 0x38)],
)
class MmadRefillsCastTable(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.table = E4M3

    def mmad(self, step: Step) -> Reply:
        if step["aType"] == E4M3:
            self.table = self.mmad_types(step)[0]
        return super().mmad(step)

    def cast(self, step: Step, src: Array) -> Array:
        return super().cast(
            step | {"srcType": self.table} if step["srcType"] == E4M3 else step, src
        )
