"""Tables, buffers and write filters of the copy engines that miss an invalidation."""

from ascert.devices.simple.copies import GM_SIDE
from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.loops import Loop

from .block_streams import WrongFetch, back_door
from .kinds import Faulty
from .mechanisms import InFlight, Starts, fill, ramp, read
from .registry import fault
from .steps import IN, OUT, call, copy, copy_out, loop, moved, pad_copy, reset_loop

INIT, PRESET = call("InitSocState"), call("SetPadValue", dtype="int8_t", paddingValue=7)
TWICE = loop(IN, 2, 1, 32, 64)


@fault(
    "The table of iteration offsets is kept while the strides and the product of the sizes stay.",
    "迭代偏移表以各步长和两层循环次数之积为键，循环次数改变而乘积不变时沿用旧表。",
    moved(
        IN,
        [loop(IN, 2, 3, 1, 32, 8, 96), copy(IN, dst=1024), reset_loop(IN)],
        [loop(IN, 3, 2, 1, 32, 8, 96), copy(IN)],
    ),
)
class OffsetTableKeyedByTripCount(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.tables: dict[str, Loop] = {}

    def iterations(self, step: Step, loop: Loop) -> Starts:
        if loop.on:
            held = self.tables.get(step["type"], loop)
            if held[2:] == loop[2:] and held.size1 * held.size2 == loop.size1 * loop.size2:
                loop = held
            self.tables[step["type"]] = loop
        return super().iterations(step, loop)


@fault(
    "Each path remembers the GM page of its last start by the low 32 address bits alone.",
    "每条通路缓存上一次 GM 起始地址所在的页，但标签只比较地址的低 32 位。",
    moved(OUT, copy(OUT), copy(OUT, dst=2**32 + 64), dst_at=2**32),
)
class StartPageTagHas32Bits(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.pages: dict[str, int] = {}

    def iterations(self, step: Step, loop: Loop) -> Starts:
        path, side = step["type"], GM_SIDE[step["type"]]
        page = step[side] & -4096
        if path not in self.pages or (self.pages[path] - page) % 2**32:
            self.pages[path] = page
        return super().iterations(step | {side: self.pages[path] + step[side] % 4096}, loop)


@fault(
    "A part-written GM data block stays in the merge buffer, which CopyOut does not invalidate.",
    "只写了一部分的 GM DataBlock 留在写合并缓冲中，来自 L0C 或 L1 的搬出不会使其失效。",
    moved(OUT, pad_copy(OUT, blockLen=8), copy_out("L0C", "float", 1.0), pad_copy(OUT, blockLen=4)),
)
class MergeBufferMissesCopyOut(InFlight):
    def power_on(self) -> None:
        super().power_on()
        self.merging: tuple[int, bytes] | None = None

    def execute(self, step: Step) -> Reply:
        if back_door(step, "GM") or step["op"] == "DataCacheCleanAndInvalid":
            self.merging = None
        return super().execute(step)

    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        if self.step["op"] == "CopyOut":
            return super().store(targets, blocks)
        if self.merging and self.merging[0] == targets[0] & -32 and not self.atomic():
            self.gm.write(*self.merging)
        reply, end = super().store(targets, blocks), targets[-1] + len(blocks[0])
        partial = end % 32 and not self.atomic()
        self.merging = (end & -32, self.gm.read(end & -32, 32)) if partial else None
        return reply


@fault(
    "Two consecutive loads start a prefetch of the next GM bytes, which stores do not invalidate.",
    "两次地址连续的搬入会触发对后续 GM 数据的预取，而搬出不会使预取数据失效。",
    moved(IN, copy(IN), copy(IN, src=32, dst=32), copy(OUT, dst=64), copy(IN, src=64, dst=64)),
)
class PrefetchMissesStores(WrongFetch):
    def power_on(self) -> None:
        super().power_on()
        self.next, self.ahead = -1, b""

    def execute(self, step: Step) -> Reply:
        if back_door(step, "GM"):
            self.ahead = b""
        return super().execute(step)

    def fetch(self, sources: list[int]) -> list[bytes]:
        blocks, length = super().fetch(sources), self.layout.length
        streaming, self.next = sources[0] == self.next, sources[-1] + length
        if streaming:
            blocks[0] = self.ahead[:length] + blocks[0][len(self.ahead) :]
        self.ahead = self.gm.read(self.next, 128) if streaming else b""
        return blocks


@fault(
    "The store engine keeps its last UB data block, and snoops only a load's first iteration.",
    "搬出引擎保留最后读到的 UB DataBlock，而失效检查只覆盖搬入的第一次迭代。",
    [ramp("GM", 0, 64), fill("UB", 64, 32, 0), copy(OUT, src=64, dst=128), TWICE, copy(IN)],
    [copy(OUT, src=64, dst=128), read("GM", 128, 32)],
)
class SnoopCoversFirstIteration(InFlight):
    def power_on(self) -> None:
        super().power_on()
        self.held: tuple[int, bytes] | None = None

    def execute(self, step: Step) -> Reply:
        if back_door(step, "UB"):
            self.held = None
        return super().execute(step)

    def load(self, step: Step, layout: BlockLayout, starts: Starts) -> Reply:
        if self.held and 0 <= self.held[0] - step["dst"] < layout.blocks * layout.ub_pitch:
            self.held = None
        return super().load(step, layout, starts)

    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        step, layout, loop = self.step, self.layout, self.loop
        if step["op"] != "CopyOut":
            if self.held and self.held[0] == step["src"]:
                blocks = [self.held[1][: layout.length] + blocks[0][32:], *blocks[1:]]
            start = step["src"] + (loop.size1 - 1) * loop.src1 + (loop.size2 - 1) * loop.src2
            last = (start + (layout.blocks - 1) * layout.ub_pitch + layout.length - 1) & -32
            self.held = last, self.ub.read(last, 32)
        return super().store(targets, blocks)


@fault(
    "A Set equal to the one in force is skipped, and InitSocState does not tell that filter.",
    "与当前设置相同的 Set 会被跳过，而 InitSocState 没有清除用于比较的影子寄存器。",
    moved(IN, TWICE, INIT, TWICE, copy(IN)),
)
class SetFilterOutlivesInit(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.shadows: dict[str | int, Step] = {}

    def set_loop_mode_para(self, step: Step) -> Reply:
        if self.shadows.get(step["type"]) != step:
            super().set_loop_mode_para(step)
            self.shadows[step["type"]] = step
        return {}

    def reset_loop_mode_para(self, step: Step) -> Reply:
        self.shadows.pop(step["type"], None)
        return super().reset_loop_mode_para(step)


@fault(
    "A repeated SetPadValue is skipped even when a copy with isPad has overwritten the register.",
    "重复的 SetPadValue 会被跳过，即使填充值寄存器已被 isPad 为 true 的搬运改写。",
    moved(
        IN,
        [PRESET, pad_copy(IN, blockLen=8, isPad=True, paddingValue=9)],
        [PRESET, pad_copy(IN, dst=64, blockLen=8, rightPadding=4)],
    ),
)
class PresetFilterMissesIsPad(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.shadow: Step = {}
        self.register = 0

    def init_soc_state(self, step: Step) -> Reply:
        self.shadow = {}
        return super().init_soc_state(step)

    def set_pad_value(self, step: Step) -> Reply:
        if step != self.shadow:
            self.shadow, self.register = step, step["paddingValue"]
        return super().set_pad_value(step | {"paddingValue": self.register})

    def load(self, step: Step, layout: BlockLayout, starts: Starts) -> Reply:
        if step.get("isPad"):
            self.register = step["paddingValue"]
        return super().load(step, layout, starts)


@fault(
    "InitSocState returns early when nothing has written CTRL since the last InitSocState.",
    "若上一次 InitSocState 之后没有写过 CTRL，InitSocState 直接返回，loop mode 未被关闭。",
    moved(IN, INIT, TWICE, INIT, copy(IN)),
)
class InitSkippedWhileCtrlIsClean(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.clean = False

    def put(self, start: int, end: int, value: int) -> None:
        self.clean = False
        super().put(start, end, value)

    def set_ctrl_spr(self, step: Step) -> Reply:
        self.clean = False
        return super().set_ctrl_spr(step)

    def init_soc_state(self, step: Step) -> Reply:
        skip, self.clean = self.clean, True
        return {} if skip else super().init_soc_state(step)


@fault(
    "Atomic stores carry 8-bit ids, so one to the address of 256 stores ago counts as a replay.",
    "原子写的事务号只有 8 位，与 256 次之前地址相同的原子写被当作重发而丢弃。",
    [fill("UB", 0, 32, 1), fill("GM", 0, 32, 0), call("SetAtomicAdd", dtype="int32_t")],
    [fill("GM", 32, 32, 0), copy(OUT, dtype="int32_t"), fill("UB", 32, 32, 0)],
    [copy(OUT, dtype="int32_t", src=32, dst=32)] * 255,
    [copy(OUT, dtype="int32_t"), read("GM", 0, 32)],
)
class ReplayFilterIdWraps(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.seen = [-1] * 256

    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        if self.atomic():
            self.seen.append(targets[0])
            if self.seen.pop(0) == targets[0]:
                return {}
        return super().store(targets, blocks)
