"""The memories, and the steps that move bytes in and between them."""

from functools import partial
from typing import get_args

from ascert.model.atomics import Atomics
from ascert.model.expected import Elements, MemoryImage, drop_loose
from ascert.model.fixpipe import CUBE, can_convert, converted_cells, written_size
from ascert.model.geometry import plan_transfer
from ascert.model.loop_state import turns_on
from ascert.model.loops import Loops
from ascert.model.memory import KNOWN, Memory, known_cells
from ascert.model.numerics.conversion import Conversion
from ascert.model.numerics.formats import as_bits
from ascert.model.outcome import Transfer, Violation
from ascert.model.padding import FillSource, Padding, pad_blocks
from ascert.model.region import Region
from ascert.model.settled import GM_PITCH, leave_unsettled_unjudged
from ascert.model.switches import Switches
from ascert.model.trace import Trace
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE
from ascert.spec.intervals import short_number
from ascert.spec.paths import PATHS, CopyPath, Mem

IGNORED_BY_COMPACT = {"pad.ub-gap.range", "pad.sides.range", "l1.gap.range", "l1.sides.range"}
LOOP_PADDING = "open.loop-padding"
_LOOP_START = "loop.start.aligned"


class Dma:
    def __init__(self, trace: Trace, loops: Loops, padding: Padding, atomics: Atomics) -> None:
        self._trace, self._loops, self._padding, self._atomics = trace, loops, padding, atomics
        self._amounts = trace.spec.amounts
        self.memories = {name: Memory() for name in get_args(Mem)}

    def write(self, step: st.Write) -> None:
        if self._reach(step, len(step.data) // 2):
            self.memories[step.mem].write(step.addr, known_cells(bytes.fromhex(step.data)))

    def fill(self, step: st.Fill) -> None:
        if self._reach(step, step.size):
            self.memories[step.mem].write(step.addr, bytes((step.byte, KNOWN)) * step.size)

    def read(self, step: st.Read) -> None:
        self._trace.spend("limit.read", step.size)
        if self._reach(step, step.size):
            cells = self.memories[step.mem].read(step.addr, step.size)
            self._trace.now.expected = MemoryImage(bytes(cells[::2]), bytes(cells[1::2]))

    def copy(self, step: st.Copy) -> None:
        trace, path = self._trace, PATHS[step.type]
        loop = trace.now.loop = self._loops.state.setting(step.type)
        transfer = plan_transfer(step, loop, self._amounts["copy.block"])
        source, destination = transfer.source, transfer.destination
        assert source is not None
        buffer, gm = path.sides(source, destination)
        empty = not source.blocks or not source.length
        is_set = bool(self._loops.state.settings(step.type))
        if path.settled_only:
            leave_unsettled_unjudged(trace, step, transfer, is_set)
        self._validate(step, path, loop, buffer, empty)
        if is_set:
            self._check_starts(step, path, turns_on(loop), empty)
        trace.gm_end = max(trace.gm_end, gm.end)
        atomic = self._atomics.plan(step.dtype, transfer, path.takes_atomics)
        if trace.now.violations:
            return
        transfer.loop_rules = self._loops.record_copy(path)
        trace.now.transfer = transfer
        if path.extension:
            self._use_own_rules(step, transfer)
        fill: FillSource | None = None
        if isinstance(step, st.DataCopyPad):
            self._check_pitch(step, gm, empty)
            if destination.length > transfer.data_length and not empty:
                fill = self._padding.choose(step, transfer)
            if step.isPad:
                self._padding.forget_value()
        if not step.blockCount or not step.blockLen:
            transfer.block_rules = ("copy.empty",)
        elif empty:
            trace.warn("model.zero-size-loop")
        if empty:
            return
        trace.spend("limit.blocks", source.blocks)
        trace.spend("limit.bytes", max(source.footprint(), destination.footprint()))
        overlaps = self._overlaps(transfer, loop)
        if overlaps and atomic:
            trace.leave_unjudged("model.atomic-overlap")
        if trace.dry:
            return
        origin, memory = self.memories[path.source], self.memories[path.destination]
        loose = path.source == "GM" and self._atomics.left_loose_elements
        if loose or atomic or fill is not None:
            cells = origin.gather(source)
            if loose:
                drop_loose(cells)
            if fill is not None:
                cells = pad_blocks(cells, transfer, fill, SIZE[step.dtype])
            memory.scatter(destination, atomic(memory, cells) if atomic else cells)
        else:
            memory.copy_from(origin, source, destination)
        for addr, size in overlaps:
            memory.forget(addr, size)

    def copy_out(self, step: st.CopyOut, switches: Switches) -> None:
        trace, size, unit = self._trace, written_size(step), self._amounts["copy.block"]
        if step.dstType and not trace.needs(CUBE):
            return
        trace.now.rules.append("copy-out.operands")
        region = Region(step.dst, size)
        trace.gm_end = max(trace.gm_end, region.end)
        transfer = Transfer("GM", None, region, 0, size, block_rules=("copy-out.operands",))
        atomic = self._atomics.plan(step.dtype, transfer, takes_atomics=True)
        if step.dst % unit or size % unit or not size:
            trace.refuse_unjudged("CopyOut", Violation("copy-out.operands", "unsupported"))
        elif step.dstType and not can_convert(step):
            trace.refuse_unjudged("CopyOut", Violation("copy-out.conversion", "unsupported"))
        elif step.dstType and atomic:
            trace.leave_unjudged("model.atomic-conversion")
        elif step.source == "L1" and atomic:
            point = "open.atomic-from-l1"
            transfer.moves = trace.contest(point, Violation(point, "unsupported")) == "applied"
            transfer.value_rules = (*transfer.value_rules, point) if transfer.moves else (point,)
        elif step.source == "L1":
            trace.leave_unjudged("model.l1-without-atomics")
        if trace.now.violations:
            return
        if self._loops.paths_on:
            transfer.loop_rules = ("loop.copies-only",)
        trace.now.transfer = transfer
        trace.spend("limit.bytes", size)
        if step.dstType:
            self._convert_out(step, transfer, switches.for_fixpipe(step.dstType))
        elif transfer.moves and not trace.dry:
            memory, cells = self.memories["GM"], known_cells(bytes.fromhex(step.data))
            memory.scatter(region, atomic(memory, cells) if atomic else cells)

    def _convert_out(self, step: st.CopyOut, transfer: Transfer, conversion: Conversion) -> None:
        transfer.block_rules += ("copy-out.conversion",)
        if not self._trace.dry:
            operands = (as_bits(bytes.fromhex(step.data), step.dtype),)
            transfer.converted = Elements(conversion, operands, conversion.apply(*operands))
            transfer.value_rules = (*conversion.rules(operands), *transfer.value_rules)
            self.memories["GM"].scatter(transfer.destination, converted_cells(transfer.converted))
            self._atomics.left_loose_elements = True

    def _reach(self, step: st.Write | st.Fill | st.Read, size: int) -> bool:
        """Records and checks a back-door step. Returns whether its data should be moved."""
        trace, end = self._trace, step.addr + size
        trace.now.rules.append("memory.back-door")
        trace.spend("limit.bytes", size)
        if step.mem == "GM":
            trace.gm_end = max(trace.gm_end, end)
        elif end > self._amounts[trace.spec.rule_on(step.mem, "memory.ub-usable")]:
            trace.leave_unjudged(f"model.past-usable-{step.mem.lower()}", end=str(end))
            self._check_capacity(step.mem, end)
        return not trace.dry and not trace.now.violations

    def _validate(
        self, step: st.Copy, path: CopyPath, loop: st.SetLoopModePara, buffer: Region, empty: bool
    ) -> None:
        """Makes the checks that need the copy's geometry, which `check_call` does not have."""
        trace, now = self._trace, self._trace.now
        usable = trace.spec.rule_on(path.name, "memory.ub-usable")
        if isinstance(step, st.DataCopyPad):
            is_bad_compact = now.violations and step.mode == "Compact"
            if is_bad_compact and any(v.rule in IGNORED_BY_COMPACT for v in now.violations):
                trace.leave_unjudged("model.compact-ignores")
            if (step.leftPadding or step.rightPadding) and step.mode == "Normal" and turns_on(loop):
                self._contest_padding_under_loop()
        now.rules.append("copy.block")
        if buffer.end > self._amounts[usable]:
            if not now.violations:  # it passed the other limits, so the refusal relies on them too
                now.background += tuple(now.rules)
            if not self._check_capacity(path.buffer, buffer.end):
                trace.leave_unjudged("model.past-usable-ub", end=str(buffer.end))
        if 2 * buffer.end > self._amounts[usable]:  # a smaller copy does not test it
            now.rules.insert(0, usable)
        if empty and now.violations:
            # An invalid copy that moves nothing is judged only if the zero itself is the fault.
            zeros = [(name,) for name in ("blockCount", "blockLen") if not getattr(step, name)]
            if not any(violation.params in zeros for violation in now.violations):
                trace.leave_unjudged("model.invalid-no-op")

    def _use_own_rules(self, step: st.Copy, transfer: Transfer) -> None:
        """On an extension's path, blames the extension's rules in place of the core's."""
        own = partial(self._trace.spec.rule_on, step.type)
        transfer.block_rules = tuple(map(own, transfer.block_rules))
        transfer.value_rules = tuple(map(own, transfer.value_rules))
        if step.src % self._amounts["copy.block"]:
            self._trace.now.rules.insert(0, own("copy.gm-start.aligned"))

    def _check_starts(self, step: st.Copy, path: CopyPath, loop_is_on: bool, empty: bool) -> None:
        """Checks the alignment that a copy's addresses need between a Set and its Reset."""
        trace, multiple = self._trace, self._amounts[_LOOP_START]
        trace.now.rules.append(_LOOP_START)
        if not (step.src % multiple or step.dst % multiple):
            return
        for param, in_gm in zip(path.sides("src", "dst"), (False, True), strict=True):
            if getattr(step, param) % multiple:
                shown = short_number(getattr(step, param))
                violation = Violation(_LOOP_START, "alignment", (param,), shown, f"{multiple}·n")
                if empty or (in_gm and not loop_is_on):
                    trace.leave_unjudged("model.unaligned-start")
                elif in_gm:
                    trace.contest("open.gm-start", violation)
                elif loop_is_on:
                    trace.refuse(violation)

    def _contest_padding_under_loop(self) -> None:
        """No source says which kind of error this is, so each kind that fits is allowed."""
        trace = self._trace
        if LOOP_PADDING not in trace.spec.points:
            return
        if trace.contest(LOOP_PADDING, Violation(LOOP_PADDING, "state")) == "refused":
            trace.refuse(Violation(LOOP_PADDING, "unsupported"))
            trace.refuse(Violation(LOOP_PADDING, "range", ("leftPadding", "rightPadding")))

    def _check_pitch(self, step: st.DataCopyPad, gm: Region, empty: bool) -> None:
        trace, end, pitch = self._trace, self._amounts.get(GM_PITCH), gm.dims[-1][1]
        if end is None or 2 * pitch < end:  # a smaller pitch does not test it
            return
        trace.now.rules.append(GM_PITCH)
        if pitch >= end:
            trace.wide_pitch = True
            if step.blockCount > 1 and not empty:
                trace.leave_unjudged("model.wide-pitch", limit=short_number(end))

    def _check_capacity(self, buffer: Mem, end: int) -> bool:
        """Refuses a step that leaves the buffer, and says whether it did."""
        rule = self._trace.spec.rule_on(buffer, "memory.ub")
        capacity = self._amounts[rule]
        if end > capacity:
            self._trace.refuse(Violation(rule, "bounds", (), str(end), f"[0, {capacity}]"))
        return end > capacity

    def _overlaps(self, transfer: Transfer, loop: st.SetLoopModePara) -> list[tuple[int, int]]:
        overlaps = []
        layout: tuple[str, ...] = ()
        if not transfer.destination.is_nested():
            overlaps = transfer.destination.overlaps()
            layout = ("loop.overlap" if overlaps else "loop.interleave",)
        if overlaps:
            total, first = sum(size for _, size in overlaps), overlaps[0][0]
            self._trace.warn("model.overlap", memory=transfer.memory, addr=hex(first), size=total)
        if (loop.loop1Size > 1 and not loop.loop1SrcStride) or (
            loop.loop2Size > 1 and not loop.loop2SrcStride
        ):
            layout += ("loop.broadcast",)
        transfer.loop_rules += layout
        self._trace.now.rules[:0] = layout
        return overlaps
