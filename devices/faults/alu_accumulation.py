"""Faults in how the cube unit schedules and narrows its work, and in packed atomic lanes."""

import numpy as np

from ascert.devices.simple.core import Step
from ascert.devices.simple.formats import STORAGE, Array, to_float

from .alu_matrix_structure import TILE, depth
from .atomic_pipeline import WrongAtomic
from .mechanisms import WrongMmad, matmul, read
from .registry import fault
from .steps import BF16, INF, OUT, Steps, atomic, bits, call, encode, pad_copy


def atomic_lanes(op: str, dtype: str, old: list[float], new: list[float]) -> Steps:
    """One atomic store of the elements `new` onto `old`."""
    size = len(old) * STORAGE[dtype].itemsize
    return [
        call("write", mem="GM", addr=0, data=encode(dtype, *old)),
        call("write", mem="UB", addr=0, data=encode(dtype, *new)),
        call(f"SetAtomic{op}", dtype=dtype),
        pad_copy(OUT, dtype=dtype, blockLen=size),
        read("GM", 0, size),
    ]


@fault(
    "A right tile is not loaded if its checksum, which ignores order, is that of the one before.",
    "右矩阵分形的校验和与前一个相同时不再加载，而该校验和与元素顺序无关。",
    matmul("half", 1, 32, 16, [1.0], [*[1.0, 2.0] * 128, *[2.0, 1.0] * 128]),
)
class TileChecksumIgnoresOrder(WrongMmad):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        size = depth(step)
        for n in range(0, b.shape[1] - TILE + 1, TILE):
            tiles = [b[k : k + size, n : n + TILE] for k in range(0, len(b) - size + 1, size)]
            sums = [tile.astype("f4").view("u4").sum() for tile in tiles]
            for at in np.flatnonzero(np.diff(sums) == 0):
                tiles[at + 1][:] = tiles[at]
        product: Array = a @ b
        return product


@fault(
    "Large results go in groups of 8 tile rows, and a short last group still divides by 8.",
    "较大的结果按每 8 行分形一组遍历，不满的最后一组仍按 8 计算列号，右侧的分形没有算到。",
    matmul("half", 129, 1, 65, [1.0], [1.0]),
)
class SwizzleMissesShortGroup(WrongMmad):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        product: Array = a @ b
        rows, columns = (-(-size // TILE) for size in product.shape)
        if rows > 8 and columns > 4:
            done = -(-(rows % 8 * columns) // 8)
            product[(rows & -8) * TILE :, done * TILE :] = 0
        return product


@fault(
    "A deep right matrix of int8 whose high nibbles are all 0 is packed as signed int4.",
    "k 不小于 64 且右矩阵的 int8 高 4 位全为 0 时按有符号 int4 打包，8 到 15 变成负数。",
    matmul("int8_t", 1, 64, 1, [1], [3, 9]),
)
class NibblePathReadsSigned(WrongMmad, where={"aType": "int8_t"}):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        packs = len(b) >= 64 and b.min() >= 0 and b.max() < 16
        product: Array = a @ ((b + 8) % 16 - 8 if packs else b)
        return product


@fault(
    "Whole-numbered half matrices up to a magnitude of 128 run as int8, which has no +128.",
    "half 矩阵的元素都是绝对值不超过 128 的整数时改走 int8 通路，而 +128 无法表示。",
    matmul("half", 1, 32, 1, [128.0, 1.0], [1.0]),
)
class IntegerPathAdmitsPlusLimit(WrongMmad, where={"aType": "half"}):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        if len(b) >= 32 and all(((x % 1 == 0) & (np.abs(x) <= 128)).all() for x in (a, b)):
            a, b = ((x + 128) % 256 - 128 for x in (a, b))
        product: Array = a @ b
        return product


@fault(
    "A square left matrix equal to the last right one is taken from L0B, where it is transposed.",
    "左矩阵是方阵且与上一次的右矩阵相同时直接取自 L0B，而其中存放的是它的转置。",
    matmul("half", 1, 2, 2, [1.0], [1.0, 2.0, 3.0, 4.0]),
    matmul("half", 2, 2, 1, [1.0, 2.0, 3.0, 4.0], [1.0]),
)
class ReusedRightMatrixStaysTransposed(WrongMmad):
    def power_on(self) -> None:
        super().power_on()
        self.resident: Array = np.zeros((0, 0))

    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        hit, self.resident = len(a) == len(b) and np.array_equal(a, self.resident), b
        product: Array = (a.T if hit else a) @ b
        return product


@fault(
    "A long single row is folded into the 16 rows of the array, and leftover tiles are dropped.",
    "m 为 1 且 k 较大时把 k 均分给阵列的 16 行，除不尽的完整分形被丢弃。",
    matmul("float", 1, 136, 1, [1.0], [1.0]),
)
class FoldedRowDropsLeftoverTiles(WrongMmad, where={"m": 1}):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        tiles = len(b) // depth(step)
        if tiles >= TILE:
            a[:, (tiles & -TILE) * depth(step) : tiles * depth(step)] = 0
        product: Array = a @ b
        return product


@fault(
    "Atomic max and min compare two int16 in one word, and a borrow hides a lead of 1 above it.",
    "int16 的原子最大、最小在一个字内同时比较两个元素，低位元素的借位抵消了高位元素为 1 的差。",
    atomic_lanes("Max", "int16_t", [5, 7], [3, 8]),
)
class PackedCompareLeaksBorrow(WrongAtomic):
    def spoil(self, op: str, dtype: str, old: Array, new: Array, result: Array) -> Array:
        if dtype != "int16_t" or op == "Add":
            return result
        lead = (new.astype(np.int32) - old) * (1 if op == "Max" else -1)
        borrowed = (np.arange(old.size) % 2 == 1) & (np.roll(lead, 1) < 0)
        return np.where(borrowed & (lead == 1), old, result)


@fault(
    "A saturating half atomic add clears the whole word when Inf - Inf makes one lane NaN.",
    "饱和模式的 half 原子累加中 Inf 与 -Inf 相加得到 NaN 时，同一个字内的两个元素都被清零。",
    bits(b48=0),
    atomic_lanes("Add", "half", [INF, 1.0], [-INF, 1.0]),
)
class InvalidSumClearsLanePair(WrongAtomic):
    def spoil(self, op: str, dtype: str, old: Array, new: Array, result: Array) -> Array:
        if (op, dtype) != ("Add", "half") or not self.atomic_saturates(dtype):
            return result
        invalid = np.isinf(to_float(old, dtype)) & (old ^ new == 0x8000)
        return np.where(np.isin(np.arange(old.size) // 2, np.flatnonzero(invalid) // 2), 0, result)


@fault(
    "An int32 atomic add of counts below 256 writes back three bytes, and loses a carry from them.",
    "int32 原子累加的增量都小于 256 时只写回低 3 个字节，向最高字节的进位丢失。",
    atomic("Add", "int32_t", 2**24 - 1, 1),
)
class CounterPathWritesThreeBytes(WrongAtomic):
    def spoil(self, op: str, dtype: str, old: Array, new: Array, result: Array) -> Array:
        counts = (op, dtype) == ("Add", "int32_t") and not (new >> 8).any()
        return old & -(2**24) | result & 2**24 - 1 if counts else result


@fault(
    "A bfloat16 atomic add passes over a data block if all its addends are 8 binades below GM.",
    "bfloat16 原子累加在整个 DataBlock 的加数都比 GM 小至少 8 个阶时跳过，而它们仍可能引起进位。",
    atomic("Add", BF16, 256.0, 1.5),
)
class AbsorptionScreenOneBinadeEarly(WrongAtomic):
    def spoil(self, op: str, dtype: str, old: Array, new: Array, result: Array) -> Array:
        if (op, dtype) != ("Add", BF16) or old.size % 16:
            return result
        small = (old >> 7 & 255) >= (new >> 7 & 255) + 8
        return np.where(small.reshape(-1, 16).all(axis=1).repeat(16), old, result)
