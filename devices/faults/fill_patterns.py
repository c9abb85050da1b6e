"""Faults in how the fill of an inbound DataCopyPad is chosen, built and written."""

from ascert.devices.simple.core import Step
from ascert.devices.simple.memory import Memory

from .block_streams import SkipsBytes, Spans
from .kinds import Faulty
from .mechanisms import spanning
from .registry import fault
from .steps import BF16, IN, call, moved, pad_copy


@fault(
    "An int16 fill is sign-extended before it is doubled into a word, so odd elements become -1.",
    "int16 填充值先符号扩展再拼成 32 位字，负值使奇数位置的元素变成 -1。",
    moved(IN, pad_copy(IN, dtype="int16_t", blockLen=8, isPad=True, paddingValue=0xFF85)),
)
class FillWordSignExtended(Faulty):
    def padded(self, step: Step, block: bytes, left: int, right: int) -> bytes:
        value: int = step["paddingValue"]
        if step["dtype"] != "int16_t" or not step["isPad"] or not value & 0x8000:
            return super().padded(step, block, left, right)
        end = left + len(block)
        words = (value & 0xFFFF | 0xFFFF0000).to_bytes(4, "little") * ((end + right) // 4 + 1)
        return words[:left] + block + words[end : end + right]


@fault(
    "A floating fill that compares equal to 0 is written by memset, so -0 becomes +0.",
    "浮点填充值与 0 比较相等时改用清零实现，-0 因此变成 +0。",
    moved(IN, pad_copy(IN, dtype="float", blockLen=8, isPad=True, paddingValue=2**31)),
)
class MinusZeroFillCleared(Faulty):
    def fill_element(self, step: Step, block: bytes) -> bytes | None:
        element = super().fill_element(step, block)
        if (
            element
            and step["dtype"] in ("half", BF16, "float")
            and element.lstrip(b"\0") == b"\x80"
        ):
            return bytes(len(element))
        return element


@fault(
    "A SetPadValue of 0 is taken for none, so the fill falls back to the first element.",
    "SetPadValue 的值为 0 时被当作未设置，填充退回到块的首元素。",
    call("SetPadValue", dtype="int8_t", paddingValue=0),
    spanning(IN, 64, pad_copy(IN, blockLen=8, leftPadding=2)),
)
class ZeroPresetMeansUnset(Faulty):
    def fill_element(self, step: Step, block: bytes) -> bytes | None:
        element = super().fill_element(step, block)
        if element and not step["isPad"] and self.pad_value == (step["dtype"], 0):
            return block[: len(element)]
        return element


@fault(
    "The fill selector does not gate paddingValue with isPad, and ORs it into that of SetPadValue.",
    "填充值选择器没有用 isPad 屏蔽 paddingValue，它被按位或进 SetPadValue 的值。",
    call("SetPadValue", dtype="int8_t", paddingValue=0x50),
    moved(IN, pad_copy(IN, blockLen=8, leftPadding=2, paddingValue=0x03)),
)
class UnusedPaddingValueLeaks(Faulty):
    def fill_element(self, step: Step, block: bytes) -> bytes | None:
        element = super().fill_element(step, block)
        if element and not step["isPad"] and self.pad_value:
            value: int = int.from_bytes(element, "little") | step["paddingValue"]
            return value.to_bytes(8, "little")[: len(element)]
        return element


@fault(
    "One-beat blocks are written in pairs, and one replayed for a UB bank conflict loses its fill.",
    "单拍的块成对写入 UB，因 bank 冲突而重发的那一块丢失了填充。",
    spanning(
        IN, 576, pad_copy(IN, blockCount=2, blockLen=8, dstStride=15, isPad=True, paddingValue=7)
    ),
)
class BankConflictReplayLosesFill(SkipsBytes):
    def skipped(self, memory: Memory, targets: list[int], length: int) -> Spans:
        left, right = self.layout.left, self.layout.right
        if memory is not self.ub or length != 32 or not left + right:
            return []
        pairs = zip(targets[::2], targets[1::2], strict=False)
        replayed = [b for a, b in pairs if (b - a) % (16 * 32) == 0]  # UB has 16 banks.
        return [span for addr in replayed for span in ((addr, left), (addr + 32 - right, right))]
