"""The memories, and the steps that move bytes in and between them."""

from ascert.model.atomics import Atomics
from ascert.model.constraints import check_parameters, check_type, constraints
from ascert.model.expected import MemoryImage, drop_loose
from ascert.model.geometry import plan_transfer
from ascert.model.loops import LoopPath, Loops
from ascert.model.memory import KNOWN, Memory, known_cells
from ascert.model.outcome import Transfer, Violation
from ascert.model.padding import FillSource, Padding, pad_blocks
from ascert.model.region import Region
from ascert.model.trace import Trace
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE
from ascert.spec.intervals import short_number
from ascert.spec.paths import INBOUND
from ascert.spec.schema import TypesRule

IGNORED_BY_COMPACT = {"pad.ub-gap.range", "pad.sides.range"}
GM_PITCH = "pad.gm-pitch"
LOOP_PADDING = "open.loop-padding"


class Dma:
    def __init__(self, trace: Trace, loops: Loops, padding: Padding, atomics: Atomics) -> None:
        self._trace, self._loops, self._padding, self._atomics = trace, loops, padding, atomics
        self._amounts = trace.spec.amounts
        self.memories = {"GM": Memory(), "UB": Memory()}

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
        trace, path = self._trace, self._loops.paths[step.type]
        transfer = plan_transfer(step, path.setting, self._amounts["copy.block"])
        source, destination = transfer.source, transfer.destination
        assert source is not None
        inbound = step.type == INBOUND
        gm, ub = (source, destination) if inbound else (destination, source)
        empty = not source.blocks or not source.length
        self._validate(step, path, gm, ub, empty)
        trace.gm_end = max(trace.gm_end, gm.end)
        atomic = self._atomics.plan(step.dtype, transfer)
        if trace.now.violations:
            return
        if isinstance(step, st.DataCopyPad):
            self._check_pitch(step, gm, empty)
        transfer.loop_rules = self._loops.rules_for_copy(step.type)
        trace.now.transfer = transfer
        path.copies += 1
        fill: FillSource = "undefined"
        if isinstance(step, st.DataCopyPad):
            if destination.length > transfer.data_length and not empty:
                fill = self._padding.choose(step, transfer)
            if step.isPad:
                self._padding.lapse()
        if not step.blockCount or not step.blockLen:
            transfer.block_rules = ("copy.empty",)
        elif empty:
            trace.warn("model.zero-size-loop")
        if empty:
            return
        trace.spend("limit.blocks", source.blocks)
        trace.spend("limit.bytes", max(source.footprint(), destination.footprint()))
        overlaps = self._overlaps(transfer, path)
        if overlaps and atomic:
            trace.leave_unjudged("model.atomic-overlap")
        if trace.dry:
            return
        origin, memory = self.memories["GM" if inbound else "UB"], self.memories[transfer.memory]
        loose = inbound and self._atomics.left_loose_elements
        padded = isinstance(step, st.DataCopyPad) and destination.length > transfer.data_length
        if loose or padded or atomic:
            cells = origin.gather(source)
            if loose:
                drop_loose(cells)
            if padded:
                cells = pad_blocks(cells, transfer, fill, SIZE[step.dtype])
            memory.scatter(destination, atomic(memory, cells) if atomic else cells)
        else:
            memory.copy_from(origin, source, destination)
        for addr, size in overlaps:
            memory.forget(addr, size)

    def copy_out(self, step: st.CopyOut) -> None:
        trace, size, unit = self._trace, len(step.data) // 2, self._amounts["copy.block"]
        trace.now.rules.append("copy-out.operands")
        region = Region(step.dst, size)
        trace.gm_end = max(trace.gm_end, region.end)
        transfer = Transfer("GM", None, region, 0, size, block_rules=("copy-out.operands",))
        atomic = self._atomics.plan(step.dtype, transfer)
        takes = trace.spec.rule("copy-out.operands", TypesRule).dtypes
        moves = True
        if (step.dst | size) % unit or not size or not (step.source == "L1" or step.dtype in takes):
            trace.refuse(Violation("copy-out.operands", "unsupported"))
            trace.leave_unjudged("model.only-sent-valid", op="CopyOut")
        elif step.source == "L1" and atomic:
            point = "open.atomic-from-l1"
            moves = trace.contest(point, Violation(point, "unsupported")) == "applied"
            transfer.value_rules = (*transfer.value_rules, point) if moves else (point,)
        elif step.source == "L1":
            trace.leave_unjudged("model.l1-without-atomics")
        if trace.now.violations:
            return
        if any(path.on for path in self._loops.paths.values()):
            transfer.loop_rules = ("loop.copies-only",)
        trace.now.transfer = transfer
        trace.spend("limit.bytes", size)
        if moves and not trace.dry:
            memory, cells = self.memories["GM"], known_cells(bytes.fromhex(step.data))
            memory.scatter(region, atomic(memory, cells) if atomic else cells)

    def _reach(self, step: st.Write | st.Fill | st.Read, size: int) -> bool:
        """Accounts for a back-door step, and says whether to carry it out."""
        trace, end = self._trace, step.addr + size
        trace.now.rules.append("memory.back-door")
        trace.spend("limit.bytes", size)
        if step.mem == "GM":
            trace.gm_end = max(trace.gm_end, end)
        elif end > self._amounts["memory.ub-usable"]:
            trace.leave_unjudged("model.past-usable-ub", end=str(end))
            self._check_ub_end(end)
        return not trace.dry and not trace.now.violations

    def _validate(self, step: st.Copy, path: LoopPath, gm: Region, ub: Region, empty: bool) -> None:
        trace, now = self._trace, self._trace.now
        limits = constraints(trace.spec, st.op_name(step), step.type, step.dtype)
        check_parameters(trace, step, limits)
        if isinstance(step, st.DataCopyPad):
            if step.mode == "Compact" and any(v.rule in IGNORED_BY_COMPACT for v in now.violations):
                trace.leave_unjudged("model.compact-ignores")
            check_type(trace, "pad.types", "DataCopyPad", step.dtype)
            if path.on and step.mode == "Normal" and (step.leftPadding or step.rightPadding):
                self._contest_padding_under_loop()
        if 2 * ub.end > self._amounts["memory.ub-usable"]:  # a smaller copy does not test it
            now.rules.append("memory.ub-usable")
        now.rules += [*[limit.rule.id for limit in limits], "copy.block"]
        if ub.end > self._amounts["memory.ub-usable"] and not self._check_ub_end(ub.end):
            trace.leave_unjudged("model.past-usable-ub", end=str(ub.end))
        if empty and now.violations:
            trace.leave_unjudged("model.invalid-no-op")
        if not path.armed:
            return
        multiple = self._amounts["loop.start.aligned"]
        now.rules.append("loop.start.aligned")
        for region, param in (
            ((ub, "dst"), (gm, "src")) if step.type == INBOUND else ((ub, "src"), (gm, "dst"))
        ):
            if region.addr % multiple:
                shown = short_number(region.addr)
                violation = Violation(
                    "loop.start.aligned", "alignment", (param,), shown, f"{multiple}·n"
                )
                if empty or (region is gm and not path.on):
                    trace.leave_unjudged("model.unaligned-start")
                elif region is gm:
                    trace.contest("open.gm-start", violation)
                elif path.on:
                    trace.refuse(violation)

    def _contest_padding_under_loop(self) -> None:
        """No source names the kind of this refusal, so any that could describe it is right."""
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

    def _check_ub_end(self, end: int) -> bool:
        capacity = self._amounts["memory.ub"]
        if end > capacity:
            self._trace.refuse(Violation("memory.ub", "bounds", (), str(end), f"[0, {capacity}]"))
        return end > capacity

    def _overlaps(self, transfer: Transfer, path: LoopPath) -> list[tuple[int, int]]:
        loop, overlaps = path.setting, []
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
