"""What one Cast, vector operation or Mmad leaves behind for the next."""

import numpy as np

from ascert.devices.simple.compute import OPERATIONS
from ascert.devices.simple.core import Step
from ascert.devices.simple.formats import INTEGERS, Array, to_float
from ascert.devices.simple.rounding import limits

from .mechanisms import REGISTER, WrongArithmetic, WrongMmad, matmul
from .registry import fault
from .steps import BF16, INF, bits, cast, vector


@fault(
    "A wrapping Add or Sub leaves overflow flags that clamp those lanes of a saturating one.",
    "非饱和 Add 或 Sub 置起的通道溢出标志未被清除，下一次饱和运算的对应通道被误钳位。",
    vector("Add", "int16_t", 30000, 30000),
    bits(b53=1),
    vector("Add", "int16_t", 1, 2),
)
class OverflowFlagsOutliveWrapping(WrongArithmetic, op=("Add", "Sub")):
    def power_on(self) -> None:
        super().power_on()
        self.flags: dict[str, Array] = {}  # By lane: 1 above the range, -1 below it.

    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        dtype, lanes = step["dtype"], REGISTER // left.itemsize
        flags, self.flags = self.flags, {}
        if dtype in INTEGERS and not self.bit(53):
            last = (left.size - 1) // lanes * lanes
            exact = OPERATIONS[step["op"]](left[last:], right[last:], dtype=np.int64)
            self.flags = {dtype: np.sign(exact - result[last:])}
        elif dtype in flags:
            stale = flags[dtype][: result.size]
            result[np.flatnonzero(stale < 0)], result[np.flatnonzero(stale > 0)] = limits(dtype)
        return result


@fault(
    "A FLOOR or CEIL to an integer that ends on Inf or NaN leaves its mode on for float sums.",
    "以 Inf 或 NaN 结尾的 FLOOR、CEIL 取整转换提前返回而未恢复舍入模式，影响之后的 float 加减。",
    cast("float", "int32_t", 1.5, INF, mode="CEIL"),
    vector("Add", "float", 1.0, 2.0**-26),
)
class EarlyReturnLeaksRoundMode(WrongArithmetic, op=("Add", "Sub"), where={"dtype": "float"}):
    def power_on(self) -> None:
        super().power_on()
        self.toward = 0.0

    def cast(self, step: Step, src: Array) -> Array:
        if step["dstType"] in INTEGERS and step["srcType"] not in INTEGERS and src.size:
            special = not np.isfinite(to_float(src[-1:], step["srcType"])[0])
            self.toward = {"FLOOR": -INF, "CEIL": INF}.get(step["roundMode"], 0) if special else 0
        return super().cast(step, src)

    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        if not self.toward:
            return result
        right = -right if step["op"] == "Sub" else right
        part = result - left
        error = (left - (result - part)) + (right - part)  # Exactly what the sum rounded off.
        moved = np.nextafter(result, np.float32(self.toward))
        return np.where(np.sign(error) == np.sign(self.toward), moved, result)


@fault(
    "The memo of the last vector result sorts its two operands, which is wrong for Sub.",
    "缓存上一次矢量运算结果时对两个操作数排序，交换了操作数的 Sub 也会命中。",
    vector("Sub", "int32_t", 5, 3),
    vector("Sub", "int32_t", 3, 5),
)
class ResultMemoCommutesSub(WrongArithmetic):
    def power_on(self) -> None:
        super().power_on()
        self.memo: tuple[object, Array] | None = None

    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        key = step["op"], step["dtype"], self.ctrl, sorted((left.tobytes(), right.tobytes()))
        if not self.memo or self.memo[0] != key:
            self.memo = key, result
        return self.memo[1]


@fault(
    "Mmad skips a row of tiles whose left matrix is zero, so L0C keeps the last result there.",
    "左矩阵的一行分形全为 0 时 Mmad 连同清零一起跳过，L0C 中保留上一次的结果。",
    matmul("half", 16, 16, 16, [1.0], [1.0]),
    matmul("half", 16, 16, 16, [0.0], [1.0]),
)
class SkippedTilesKeepOldSums(WrongMmad):
    def power_on(self) -> None:
        super().power_on()
        self.l0c: Array = np.zeros((0, 0))

    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        result: Array = a @ b
        for row in range(0, len(a) - 15, 16):
            if not a[row : row + 16].any():
                old = self.l0c[row : row + 16, : b.shape[1]]
                result[row : row + len(old), : old.shape[1]] = old
        self.l0c = result
        return result


@fault(
    "The left matrix stays decoded while its bytes and shape stay, even if its type changes.",
    "左矩阵的字节和形状不变时沿用上一次的解码结果，即使数据类型已经改变。",
    matmul("half", 2, 2, 2, [0x3C00], [0x4000]),
    matmul(BF16, 2, 2, 2, [0x3C00], [0x4000]),
)
class ResidentMatrixKeepsType(WrongMmad):
    def power_on(self) -> None:
        super().power_on()
        self.l0a: tuple[object, Array] | None = None

    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        key = step["a"], a.shape, self.bit(45)
        if not self.l0a or self.l0a[0] != key:
            self.l0a = key, a
        result: Array = self.l0a[1] @ b
        return result
