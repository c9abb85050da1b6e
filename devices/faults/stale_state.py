"""Caches, shadows and queues around the copies that keep something for too long."""

from ascert.devices.simple.core import Refused, Reply, Step
from ascert.devices.simple.formats import STORAGE
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.loops import OFF, Loop

from .kinds import Faulty
from .mechanisms import Starts, fill, read
from .registry import fault
from .steps import IN, OUT, call, copy, loop, moved, pad_copy, reset_loop, stored

ADD, DISABLE = call("SetAtomicAdd", dtype="int8_t"), call("DisableDmaAtomic")


@fault(
    "A DataCopyPad that differs from the last only in type or address reuses its padding widths.",
    "DataCopyPad 与上一次仅类型或地址不同时，沿用上一次的左右填充字节数。",
    moved(
        IN,
        pad_copy(IN, isPad=True, leftPadding=2),
        pad_copy(IN, isPad=True, leftPadding=2, dtype="int32_t", dst=128),
    ),
)
class LayoutMemoOmitsType(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.memo: tuple[Step, BlockLayout] | None = None

    def pad_layout(self, step: Step) -> BlockLayout:
        key = step | dict.fromkeys(("dtype", "src", "dst"))
        if not self.memo or self.memo[0] != key:
            self.memo = key, super().pad_layout(step)
        return self.memo[1]


@fault(
    "A Set that matches the last one on its path in the low 32 bits keeps the old strides.",
    "Set 的各参数与同一通路上一次的低 32 位都相同时，被当作重复写入而保留旧的步长。",
    moved(
        OUT,
        [loop(OUT, 2, 1, 32, 64), pad_copy(OUT), reset_loop(OUT)],
        [loop(OUT, 2, 1, 32, 2**32 + 64), pad_copy(OUT)],
        dst_at=2**32,
    ),
)
class SetFilterComparesLowWords(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.held: dict[str | int, Loop] = {}

    def set_loop_mode_para(self, step: Step) -> Reply:
        reply, path = super().set_loop_mode_para(step), step["type"]
        pairs = zip(self.held.get(path, OFF), self.loops[path], strict=True)
        if path in self.held and all((old - new) % 2**32 == 0 for old, new in pairs):
            self.loops[path] = self.held[path]
        self.held[path] = self.loops[path]
        return reply


@fault(
    "The last GM line that a load read stays buffered, and atomic stores do not invalidate it.",
    "搬入最后读到的 GM 行留在缓冲中，原子写不会使其失效。",
    stored("int8_t", 1, 2, copy(IN, dst=64), ADD, copy(OUT), DISABLE, copy(IN, dst=64)),
    read("UB", 64, 32),
)
class ReadBufferMissesAtomics(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.line: tuple[int, bytes] | None = None

    def execute(self, step: Step) -> Reply:
        if step["op"] in ("write", "fill") and step["mem"] == "GM":
            self.line = None
        return super().execute(step)

    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        if not self.atomic():
            self.line = None
        return super().store(targets, blocks)

    def load(self, step: Step, layout: BlockLayout, starts: Starts) -> Reply:
        addr, data = self.line or (0, b"")
        current = self.gm.read(addr, len(data))
        if addr <= step["src"] < addr + len(data):
            self.gm.write(addr, data)
        reply = super().load(step, layout, starts)
        last = (starts[-1][0] + (layout.blocks - 1) * layout.gm_pitch + layout.length - 1) & -128
        self.line = last, self.gm.read(last, 128)
        self.gm.write(addr, current)
        return reply


@fault(
    "The atomic unit forwards its last data block even after a plain copy has overwritten it.",
    "原子单元会前递上一次写出的最后一个 DataBlock，即使普通搬运已将其覆盖。",
    stored("int8_t", 1, 2, ADD, copy(OUT), DISABLE, copy(OUT), ADD, copy(OUT)),
)
class AtomicForwardsOverPlainStore(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.result: tuple[int, bytes] | None = None

    def execute(self, step: Step) -> Reply:
        if step["op"] in ("write", "fill", "DataCacheCleanAndInvalid"):
            self.result = None
        return super().execute(step)

    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        if not self.atomic():
            return super().store(targets, blocks)
        if self.result and self.result[0] == targets[0] and len(blocks[0]) >= 32:
            self.gm.write(*self.result)
        reply = super().store(targets, blocks)
        last = (targets[-1] + len(blocks[0]) - 1) & -32
        self.result = last, self.gm.read(last, 32)
        return reply


@fault(
    "A copy refused for leaving UB has put its paddingValue in place of that of SetPadValue.",
    "因越出 UB 而被拒绝的搬运，已用其 paddingValue 覆盖了 SetPadValue 设置的值。",
    moved(
        IN,
        call("SetPadValue", dtype="int8_t", paddingValue=7),
        pad_copy(IN, dst=2**18, isPad=True, paddingValue=9),
        pad_copy(IN, rightPadding=4),
    ),
)
class RefusedCopyLoadsPadValue(Faulty):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        try:
            super().check_bounds(step, layout, loop)
        except Refused:
            if step.get("isPad"):
                self.pad_value = step["dtype"], step["paddingValue"]
            raise


@fault(
    "Descriptors form a ring of 64, and a copy outside loop mode inherits the loops of its slot.",
    "搬运描述符是 64 项的环形队列，非 loop mode 的搬运会继承所在表项遗留的循环参数。",
    [fill("UB", 0, 64, 1), loop(OUT, 2, 1, 32, 32), copy(OUT, dst=512), reset_loop(OUT)],
    moved(OUT, [copy(OUT, dst=512)] * 63, copy(OUT)),
)
class DescriptorRingKeepsLoops(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.rings = {IN: [OFF] * 64, OUT: [OFF] * 64}

    def loop_for(self, step: Step) -> Loop:
        ring, own = self.rings[step["type"]], super().loop_for(step)
        ring.append(own)
        left_over = ring.pop(0)
        return own if own.on else left_over


@fault(
    "An empty copy under loop mode leaves the done flag set, so the next runs one outer iteration.",
    "loop mode 下的空搬运遗留了完成标志，下一次搬运的外层循环只执行一次。",
    moved(IN, loop(IN, 2, 2, 32, 32, 64, 64), pad_copy(IN, blockCount=0), pad_copy(IN)),
)
class EmptyCopyLeavesDoneFlag(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.done: set[str] = set()

    def copy(self, step: Step, layout: BlockLayout) -> Reply:
        reply = super().copy(step, layout)
        self.done.discard(step["type"])
        if self.loop_for(step).on and not layout.blocks * layout.length:
            self.done.add(step["type"])
        return reply

    def iterations(self, step: Step, loop: Loop) -> Starts:
        return super().iterations(
            step, loop._replace(size2=1) if step["type"] in self.done else loop
        )


@fault(
    "The fill pattern is rebuilt when paddingValue changes, but not when only the type does.",
    "填充图样只在 paddingValue 变化时重建，仅数据类型变化时不重建。",
    moved(
        IN,
        pad_copy(IN, blockLen=8, isPad=True, paddingValue=5),
        pad_copy(IN, blockLen=12, isPad=True, paddingValue=5, dtype="int16_t", dst=64),
    ),
)
class FillPatternKeepsOldWidth(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.pattern = 0, b"\0"

    def fill_element(self, step: Step, block: bytes) -> bytes | None:
        if not step["isPad"]:
            return super().fill_element(step, block)
        if self.pattern[0] != (value := step["paddingValue"]):
            self.pattern = value, value.to_bytes(8, "little")[: STORAGE[step["dtype"]].itemsize]
        return self.pattern[1]
