"""Faults in the fill that inbound DataCopyPad puts around its blocks."""

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.formats import STORAGE
from ascert.devices.simple.layouts import BlockLayout

from .kinds import Faulty, SideEffect
from .registry import fault
from .steps import COPIES, IN, call, loop, moved, pad_copy

PRESET = call("SetPadValue", dtype="int8_t", paddingValue=0x77)
SHORT = pad_copy(IN, blockLen=20, rightPadding=4)


@fault(
    "An unaligned load changes the 32 bytes after its fill.",
    "非对齐搬入改写了填充区之后的 32 字节。",
    moved(IN, pad_copy(IN, blockLen=72)),
)
class UnalignedLoadOverruns(Faulty):
    def padded(self, step: Step, block: bytes, left: int, right: int) -> bytes:
        return super().padded(step, block, left, right + (0 if step["isPad"] else 32))


@fault(
    "A Compact iteration that ends aligned still gets 32 bytes of fill.",
    "Compact 模式下已对齐的迭代仍被填充 32 字节。",
    moved(IN, pad_copy(IN, mode="Compact", blockCount=2, blockLen=48)),
)
class AlignedCompactGetsFill(Faulty, path=IN, where={"mode": "Compact"}):
    def pad_layout(self, step: Step) -> BlockLayout:
        layout = super().pad_layout(step)
        return layout._replace(tail=layout.tail or 32) if self.applies(step) else layout


@fault(
    "Compact fill follows the last iteration only.",
    "Compact 模式只在最后一次迭代之后填充。",
    moved(IN, loop(IN, 2, 1, 32, 32), pad_copy(IN, mode="Compact", blockLen=20, isPad=True)),
)
class CompactFillsOnce(Faulty):
    def load(self, step: Step, layout: BlockLayout, starts: list[tuple[int, int]]) -> Reply:
        super().load(step, layout._replace(tail=0), starts)
        return super().load(step, layout, starts[-1:])


@fault(
    "Compact copies apply leftPadding.",
    "Compact 模式未忽略 leftPadding。",
    moved(IN, pad_copy(IN, mode="Compact", blockLen=20, isPad=True, leftPadding=4)),
)
class CompactHeedsLeftPadding(Faulty):
    def padded(self, step: Step, block: bytes, left: int, right: int) -> bytes:
        shift = min(step["leftPadding"], right) if step["mode"] == "Compact" else 0
        return super().padded(step, block, left + shift, right - shift)


@fault(
    "leftPadding is counted in bytes.",
    "leftPadding 按字节计算。",
    moved(IN, pad_copy(IN, dtype="half", blockLen=20, isPad=True, leftPadding=2)),
)
class LeftPaddingInBytes(Faulty):
    def padded(self, step: Step, block: bytes, left: int, right: int) -> bytes:
        short = min(left, step["leftPadding"])
        return super().padded(step, block, short, right + left - short)


@fault(
    "rightPadding never adds a unit of 32 bytes.",
    "rightPadding 不会使数据块多占一个 32 字节单元。",
    moved(IN, pad_copy(IN, isPad=True, rightPadding=1)),
)
class RightPaddingNeverGrows(Faulty):
    def pad_layout(self, step: Step) -> BlockLayout:
        return super().pad_layout(step | {"rightPadding": 0})


@fault(
    "A 32-bit paddingValue repeats its low 16 bits.",
    "32 位的 paddingValue 只重复其低 16 位。",
    moved(IN, pad_copy(IN, dtype="int32_t", blockLen=20, isPad=True, paddingValue=0x01020304)),
)
class PadValueHas16Bits(Faulty):
    def fill_element(self, step: Step, block: bytes) -> bytes | None:
        element = super().fill_element(step, block)
        return element[:2] if element and step["isPad"] else element


@fault(
    "With no left or right padding, isPad fills with the first element.",
    "左右填充均为 0 时，即使 isPad 为 true 也用首元素填充。",
    moved(IN, pad_copy(IN, blockLen=20, isPad=True, paddingValue=0x77)),
)
class IsPadFillsFirstElement(Faulty):
    def fill_element(self, step: Step, block: bytes) -> bytes | None:
        if step["isPad"] and not step["leftPadding"] + step["rightPadding"]:
            return block[: STORAGE[step["dtype"]].itemsize]
        return super().fill_element(step, block)


@fault(
    "Every block is filled with the first element of the whole copy.",
    "每个数据块都用整次搬运的首元素填充。",
    moved(IN, pad_copy(IN, blockCount=2, blockLen=20)),
)
class FirstElementOfFirstBlock(Faulty):
    def fill_element(self, step: Step, block: bytes) -> bytes | None:
        return super().fill_element(step, self.gm.read(step["src"], 8))


@fault(
    "SetPadValue wins over the paddingValue of the call.",
    "SetPadValue 的值优先于调用中的 paddingValue。",
    moved(IN, PRESET, SHORT | {"isPad": True}),
)
class PresetBeatsIsPad(Faulty):
    def fill_element(self, step: Step, block: bytes) -> bytes | None:
        preset = self.pad_value and super().fill_element(step | {"isPad": False}, b"")
        return preset or super().fill_element(step, block)


@fault(
    "SetPadValue lasts for one copy only.",
    "SetPadValue 只对一次搬运有效。",
    moved(IN, PRESET, SHORT, SHORT | {"dst": 64}),
)
class PresetLastsOneCopy(SideEffect, op=COPIES):
    def after(self, step: Step) -> None:
        self.pad_value = None


@fault(
    "A second SetPadValue is ignored.",
    "第二次 SetPadValue 被忽略。",
    moved(IN, PRESET, PRESET | {"paddingValue": 1}, SHORT),
)
class SecondPresetIgnored(Faulty):
    def set_pad_value(self, step: Step) -> Reply:
        return {} if self.pad_value else super().set_pad_value(step)


@fault(
    "SetPadValue of one run is still in force in the next.",
    "上一次运行的 SetPadValue 在下一次运行中仍然生效。",
    moved(IN, pad_copy(IN, blockLen=20)),
    before=PRESET,
)
class PresetSurvivesPowerOn(Faulty):
    def power_on(self) -> None:
        old = getattr(self, "pad_value", None)
        super().power_on()
        self.pad_value = old
