"""Faults in buffers and tables that hold on to data after it has gone stale."""

from itertools import pairwise

import numpy as np

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.formats import Array, elements_of, to_float
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.rounding import to_narrow

from . import steps as s
from .arithmetic import WrongVector
from .kinds import Stateful
from .mechanisms import WrongMmad
from .registry import fault
from .steps import E4M3, IN, OUT, bits, call, cast, pad_copy, stored, vector
from .unit_widths import matrices

ADD_INT8, STORE = call("SetAtomicAdd", dtype="int8_t"), pad_copy(OUT)


@fault(
    "An atomic block writes back its whole GM sector, undoing a block that ends a little earlier.",
    "原子写入回写整个 GM 扇区，撤销了同一扇区内前一个不相邻数据块的结果。",
    stored("int8_t", 1, 2, ADD_INT8, pad_copy(OUT, blockCount=2, blockLen=8, dstStride=8)),
)
class AtomicSectorHazard(Stateful):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        stale = []
        for first, second in pairwise(targets if self.atomic() else []):
            start, end = max(first, second & -32), first + len(blocks[0])
            if start < end < second:
                stale.append((start, self.gm.read(start, end - start)))
        reply = super().store(targets, blocks)
        for addr, data in stale:
            self.gm.write(addr, data)
        return reply


@fault(
    "Consecutive half atomic adds to one place keep their running sum in float.",
    "对同一地址连续做 half 原子累加时，中间和以 float 保留而未舍入。",
    call("SetAtomicAdd", dtype="half"),
    stored("half", 2048.0, 1.0, [pad_copy(OUT, dtype="half")] * 2),
)
class AtomicSumStaysWide(Stateful):
    def combine(self, op: str, dtype: str, old: bytes, incoming: bytes) -> bytes:
        if (op, dtype) != ("Add", "half"):
            return super().combine(op, dtype, old, incoming)
        left, right = (to_float(np.frombuffer(data, np.uint16), dtype) for data in (old, incoming))
        total = self.memo.get((self.step["dst"], old), left) + right
        saturate = self.atomic_saturates(dtype)
        result = to_narrow(total, dtype, "RINT", saturate, not saturate).tobytes()
        self.memo = {(self.step["dst"], result): total}
        return result


class GmBuffer(Stateful):
    """Holds one block of GM in its memo, by address and length. Harness writes empty it."""

    def after(self, step: Step) -> None:
        if step["op"] in ("write", "fill") and step["mem"] == "GM":
            self.memo.clear()


@fault(
    "The atomic unit keeps its last result, and misses a plain store to the same place.",
    "原子单元缓存上一次的结果，感知不到其间对同一地址的普通写入。",
    stored("int8_t", 1, 2, ADD_INT8, STORE, call("DisableDmaAtomic"), STORE, ADD_INT8, STORE),
)
class AtomicBufferMissesStore(GmBuffer):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        if not self.atomic():
            return super().store(targets, blocks)
        self.gm.write(targets[0], self.memo.get((targets[0], len(blocks[0])), b""))
        reply, last = super().store(targets, blocks), (targets[-1], len(blocks[0]))
        self.memo = {last: self.gm.read(*last)}
        return reply


@fault(
    "The read buffer watches only the first iteration of a store, so a reload gets old data.",
    "读缓冲只侦听搬出的第一次迭代，再次搬入时读到旧数据。",
    s.moved(IN, pad_copy(IN, src=32), s.loop(OUT, 2, 1, 32, 32), STORE, pad_copy(IN, src=32)),
)
class ReadBufferSnoopsFirstIteration(GmBuffer):
    def load(self, step: Step, layout: BlockLayout, starts: list[tuple[int, int]]) -> Reply:
        key = step["src"], layout.length
        fresh = self.gm.read(*key)
        self.memo = {key: self.memo.get(key, fresh)}
        self.gm.write(step["src"], self.memo[key])
        reply = super().load(step, layout, starts)
        self.gm.write(step["src"], fresh)
        return reply

    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        watched = targets[: self.step.get("blockCount", 1)]
        if any(-len(blocks[0]) < addr - at < size for at, size in self.memo for addr in watched):
            self.memo.clear()
        return super().store(targets, blocks)


@fault(
    "The rest of a partial K fractal keeps the operands of the last Mmad of that type.",
    "K 方向不满的分形没有补零，残留着上一次同类型 Mmad 的操作数。",
    [matrices("half", [[1.0, 2.0]], [[1.0], [2.0]]), s.mmad("half", "half", 1.0, 1.0)],
)
class FractalTailKeepsOldOperands(WrongMmad, Stateful):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        key, tail = (step["aType"], step["m"], step["n"]), slice(len(b), len(b) + 15 & -16)
        old_a, old_b = self.memo.get(key, (a, b))
        self.memo = {key: (a, b)}
        return np.asarray(a @ b + old_a[:, tail] @ old_b[tail])


@fault(
    "A right matrix of a fractal or more stays decoded for reuse, though bit 45 has changed.",
    "不小于一个分形的右矩阵解码后被复用，即使第 45 位已经改变。",
    [WEIGHTED := matrices(E4M3, [[0x08] * 16], [[0x08] * 16] * 16), *bits(b45=1), WEIGHTED],
)
class WeightsStayDecoded(WrongMmad, Stateful):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        key = step["bType"], b.shape, step["b"]
        self.memo = {key: self.memo.get(key, b) if min(b.shape) >= 16 else b}
        return super().multiply(step, a, self.memo[key])


@fault(
    "A first K fractal of zeros is skipped, and with it the clearing of the accumulator.",
    "K 方向首个分形全零时被跳过，累加器的清零也随之被跳过。",
    [s.mmad("half", "half", 1.0, 1.0), matrices("half", [[0.0] * 16 + [1.0]], [[1.0]] * 17)],
)
class ZeroFractalSkipsClear(WrongMmad, Stateful):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        result, key = super().multiply(step, a, b), (step["m"], step["n"])
        if a.any() and not a[:, :16].any():
            result += self.memo.get(key, 0)
        self.memo = {key: result}
        return result


@fault(
    "Long casts from half to 8-bit integers use a table whose key lacks the round mode.",
    "half 到 8 位整数的长向量转换查表完成，而表的索引键缺少舍入模式。",
    [cast("half", "int8_t", *[1.5] * 256, mode=mode) for mode in ("FLOOR", "CEIL")],
)
class CastTableIgnoresRoundMode(Stateful):
    def cast(self, step: Step, src: Array) -> Array:
        if step["srcType"] == "half" and step["dstType"].endswith("int8_t") and src.size >= 256:
            key = step["dstType"], self.cast_saturates(step)
            step = step | {"roundMode": self.memo.setdefault(key, step["roundMode"])}
        return super().cast(step, src)


@fault(
    "A Cast to half that meets NaN exits without restoring the round mode, which Add then uses.",
    "转换到 half 时遇到 NaN 会走慢路径且不恢复舍入模式，后续的 Add 沿用该模式。",
    [*bits(b48=0), cast("float", "half", s.NAN, mode="FLOOR"), vector("Add", "half", 2048.0, 3.0)],
)
class SlowCastLeaksRoundMode(Stateful):
    def cast(self, step: Step, src: Array) -> Array:
        slow = (step["srcType"], step["dstType"]) == ("float", "half") and np.isnan(src).any()
        self.memo = {"mode": step["roundMode"]} if slow else {}
        return super().cast(step, src)

    def vector_result(self, step: Step) -> Array:
        if not self.memo or (step["op"], step.get("dtype")) != ("Add", "half"):
            return super().vector_result(step)
        left, right = (to_float(elements_of(step[k], "half"), "half") for k in ("src0", "src1"))
        saturate = self.vector_saturates("half")
        return to_narrow(left + right, "half", self.memo["mode"], saturate, not saturate)


@fault(
    "While bit 60 is 0, int16 to uint32 takes the satMode of the last Cast that had one.",
    "第 60 位为 0 时，int16 到 uint32 沿用上一条带 satMode 的 Cast 的设置。",
    [*bits(b60=0), cast("float", "int32_t", 1.0, trait="NO_SAT")],
    s.widen("int16_t", "uint32_t", -1),
)
class TraitLatchOutlivesCast(Stateful):
    def cast_saturates(self, step: Step) -> bool:
        if step["satMode"] != "UNKNOWN":
            self.memo["trait"] = step["satMode"]
        elif step["dstType"] == "uint32_t" and not self.bit(60):
            return self.memo.get("trait") != "NO_SAT"
        return super().cast_saturates(step)


@fault(
    "The overflow flags of int16 Add are not cleared before a last, partial register.",
    "int16 的 Add 在处理最后不满一个寄存器的尾块之前没有清除溢出标志。",
    bits(b53=1),
    vector("Add", "int16_t", 0, 0) | {"src0": "ff7f" + "0000" * 128, "src1": "0100" * 129},
)
class TailKeepsOverflowFlags(WrongVector, op="Add", dtype="int16_t"):
    def wrong(self, left: Array, right: Array, saturate: bool) -> Array:
        result, full = self.proper(left, right, saturate), left.size & -128
        if full:
            flags = (result != left + right)[full - 128 : left.size - 128]
            result[full:][flags] = np.where(left[full:] < 0, -32768, 32767)[flags]
        return result
