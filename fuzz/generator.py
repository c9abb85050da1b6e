"""Builds a program, taking care that it can be judged under every reading.

A *move* is a function that adds a few steps to the program, such as a copy with the writes and
reads that check it.
"""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from ascert.conformance.programs.calls import Style, copy_out_call, settled_copy
from ascert.conformance.programs.choices import Choices
from ascert.conformance.programs.script import STANDARD_BLOCKS, Data, Script
from ascert.fuzz import operands, transfers
from ascert.fuzz.capabilities import Capabilities
from ascert.fuzz.screening import remembered_fate
from ascert.fuzz.transfers import LOOP_KINDS, LoopExtent
from ascert.model.ctrl import layout_of
from ascert.model.dma import LOOP_PADDING
from ascert.model.geometry import plan_transfer
from ascert.model.loop_state import turns_on
from ascert.model.switches import read_as
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType
from ascert.spec.fields import ATOMIC_OP, ATOMIC_TYPE, HIFLOAT8
from ascert.spec.paths import PATHS, Direction

Move = Callable[["ProgramGenerator"], None]
_ENDS = 256  # bytes that are checked at each end of a long copy
_SPARE_BLOCKS = 1 << 14  # reserved for small copies that do not call `spend`
_TRIES = 12


class Aim(NamedTuple):
    """A situation to test, such as an atomic store of half, and the moves that bring it about.

    An aim that `is_bulky` is slow to run, so the generator does not repeat or reorder its calls.
    """

    name: str
    moves: list[Move]
    is_bulky: bool = False


class ProgramGenerator:
    """Its methods are moves, which pick at random any argument that they are not given.

    It tracks only the state that decides whether a call is valid.
    """

    def __init__(self, caps: Capabilities, choices: Choices) -> None:
        self.caps, self.choices, self.spec = caps, choices, caps.spec
        self.script = Script(caps.spec, choices.data(4), caps.gm_bytes)
        # These are replaced and never changed in place, so that `make` can take a move back.
        self.meant_invalid: st.Step | None = None
        self.last_step: st.Step | None = None
        self.atomic_type: DType | None = None
        self.pad_type: DType | None = None
        self._codes: dict[str, int] = {}  # of the CTRL fields that were written
        self._reads: tuple[st.Step, ...] = ()
        self.blocks_left = STANDARD_BLOCKS - _SPARE_BLOCKS
        for call in caps.fixed_setting:
            self.add_call(call)

    def make(self, move: Move) -> None:
        """Makes the move, undoing and retrying it if it adds a step that must not be sent.

        That is a step that breaks an extra limit by accident, or that `--only` or `--exclude` rules
        out. After a few tries the move is left out.
        """
        extra, script = self.caps.extra_limits, self.script
        if not extra.pairs and not self.caps.reach:
            move(self)
            return
        for _ in range(_TRIES):
            state, loops, start = vars(self).copy(), deepcopy(script.loops), len(script.steps)
            move(self)
            meant = self.meant_invalid, self.last_step
            added = script.steps[start:]
            is_broken = any(extra.broken_by(step) for step in added if step not in meant)
            if not is_broken and all(map(self.caps.is_in_reach, [*added, *filter(None, meant)])):
                return
            vars(self).update(state)
            script.loops, script.steps = loops, script.steps[:start]

    def finish(self) -> list[st.Step]:
        """Reads back the register and earlier results, which later calls must have left alone."""
        self.script.add(*self._reads[-3:-1])
        if self.last_step:
            self.make(lambda generator: generator.read_and_settle(ATOMIC_TYPE, ATOMIC_OP))
            self.script.add(self.last_step)
        self.make(ProgramGenerator.get_all)
        return [] if self.script.steps == self.caps.fixed_setting else self.script.steps

    def set_field(self, field_id: str | None = None, code: int | None = None) -> None:
        field = self.spec.fields[field_id] if field_id else self.choices.pick(self.caps.fields)
        code = self.choices.pick(list(field.codes)) if code is None else code
        self.add_call(st.SetCtrlSpr(*field.bits, code))

    def set_switches(self) -> None:
        """Sets each one-bit field at random, even those that should not affect what follows."""
        for field in self.caps.fields if "SetCtrlSpr" in self.caps.ops else ():
            if field.width == 1:
                self.set_field(field.id)

    def reset_field(self, field_id: str | None = None) -> None:
        field = self.spec.fields[field_id] if field_id else self.choices.pick(self.caps.fields)
        if field.id != HIFLOAT8 or self.caps.hello.checks:
            self.add_call(st.ResetCtrlSpr(*field.bits))
            if field.id == HIFLOAT8:  # one reading refuses this Reset
                self.read_and_settle(HIFLOAT8)

    def get(self) -> None:
        width = layout_of(self.spec).width
        start, end = self.choices.pick(self.caps.fields).bits
        if self.choices.one_in(2):
            start, end = self.choices.below(start + 1), end + self.choices.below(width - end)
        self.script.add(st.GetCtrlSpr(start, end))

    def get_all(self) -> None:
        if "GetCtrlSpr" in self.caps.ops:
            self._add_fitted(st.GetCtrlSpr(0, layout_of(self.spec).width - 1))

    def read_and_settle(self, *field_ids: str) -> None:
        """After a call whose effect depends on the reading, put these fields in a known state."""
        self.get_all()
        for field_id in field_ids if "SetCtrlSpr" in self.caps.ops else ():
            self.set_field(field_id, self.spec.fields[field_id].default)

    def init(self) -> None:
        self.add_call(st.InitSocState())

    def set_atomic(self, setter: Callable[[DType], st.Step]) -> None:
        self.add_call(setter(self.choices.pick(self.caps.atomic_types)))

    def disable_atomic(self) -> None:
        self.add_call(st.DisableDmaAtomic())

    def flush(self) -> None:
        self.script.add(st.DataCacheCleanAndInvalid())

    def set_loop(self, path: Direction | None = None, kind: str | None = None) -> None:
        choices, path = self.choices, path or self.choices.pick(self.caps.paths)
        can_reset = self.script.loops.settings(path) and "ResetLoopModePara" in self.caps.ops
        if PATHS[path].settled_only:  # a second Set is not judged there
            if not self.turn_loop_off(path):
                return
        elif can_reset and (kind or not choices.one_in(4)):
            self.reset_loop(path)
        kind = kind or choices.pick(LOOP_KINDS)
        self.script.loop(transfers.loop_setting(choices, self.caps, path, kind))

    def reset_loop(self, path: Direction | None = None) -> None:
        self.script.reset_loop(path or self.choices.pick(self.caps.paths))

    def set_and_reset_loop(self) -> None:
        path = self.choices.pick(self.caps.paths)
        self.turn_loop_off(path)
        self.script.loop(transfers.any_loop_setting(self.choices, self.caps, path))
        self.reset_loop(path)

    def turn_loop_off(self, path: Direction) -> bool:
        """Says whether it is off now. The device may lack the call for that."""
        if self.script.loops.settings(path) and "ResetLoopModePara" in self.caps.ops:
            self.reset_loop(path)
        return not self.script.loops.settings(path)

    def turn_modes_off(self, path: Direction) -> bool:
        """Turns off loop mode and atomics, and says whether both are off now."""
        if self.atomic_type and "SetCtrlSpr" in self.caps.ops:
            self.set_field(ATOMIC_TYPE, self.spec.fields[ATOMIC_TYPE].code_of("disabled"))
        return self.turn_loop_off(path) and not self.atomic_type

    def set_pad_value(self, dtype: DType | None = None) -> None:
        self.pad_type = dtype = dtype or self.choices.pick(self.caps.pad_types)
        self._add_fitted(st.SetPadValue(dtype, transfers.pad_bits(self.choices, self.caps, dtype)))

    def copy(
        self, path: Direction | None = None, style: Style | None = None, dtype: DType | None = None
    ) -> None:
        choices, caps, loops = self.choices, self.caps, self.script.loops
        # A path with a loop setting is twice as likely.
        path = path or choices.pick([*caps.paths, *filter(loops.settings, caps.paths)])
        style = style or choices.pick(caps.styles)
        likely = self.pad_type if self.pad_type and not choices.one_in(4) else None
        dtype = self.atomic_type or dtype or likely or choices.pick(caps.copy_types[style])
        extent = self._extent(path)  # a solved or mutated setting may leave no room for a copy
        is_wide = 8 * extent.ub > 7 * caps.usable[path] or 2 * extent.gm > caps.gm_bytes
        if is_wide and not self.turn_loop_off(path):
            return
        atomic = self.atomic_type is not None
        accumulates = atomic and PATHS[path].takes_atomics
        misaligned = accumulates and self._extent(path).gm_strides % SIZE[dtype]
        if dtype not in caps.copy_types[style] or (misaligned and not self.turn_loop_off(path)):
            return
        step = transfers.valid_copy(choices, caps, path, style, dtype, self._extent(path), atomic)
        if self._pads_under_loop(step) and not (self._may_contest(step) and choices.one_in(2)):
            is_pad = isinstance(step, st.DataCopyPad) and (step.isPad or not caps.hello.powerOn)
            step = replace(step, leftPadding=0, rightPadding=0, isPad=is_pad)
        if accumulates and self._overlaps(step):
            step = replace(step, blockCount=1, blockLen=1 if style == "data-copy" else SIZE[dtype])
            if self._overlaps(step) and not self.turn_loop_off(path):
                return
        if not self.spend(self.blocks_of(step)):
            return
        # Now and then misalign the start, which some readings refuse.
        if self._may_contest(step) and choices.one_in(16):
            address = PATHS[path].gm_fields.address
            start = getattr(step, address)  # it moves down, away from the end of GM
            step = replace(step, **{address: abs(start - SIZE[dtype])})
        self.observe(step, partial(operands.atomic_values, choices, dtype) if atomic else None)

    def copy_many_blocks(self, path: Direction, style: Style) -> None:
        dtype = self.choices.pick(self.caps.copy_types[style])
        step = transfers.many_blocks(self.choices, self.caps, path, style, dtype)
        if self.turn_modes_off(path) and self.spend(step.blockCount):
            self.observe(step)

    def copy_out(self, most: int = 4) -> None:
        choices, caps, atomic_type = self.choices, self.caps, self.atomic_type
        l0c_types = caps.types_of("CopyOut")
        sources = ["l0c"] if l0c_types and atomic_type in (None, *l0c_types) else []
        if atomic_type and caps.hello.checks:  # one reading refuses an atomic copy from L1
            sources.append("l1")
        if not sources or (atomic_type and atomic_type not in caps.dtypes):
            return
        dtype = atomic_type or choices.pick(l0c_types)
        size = caps.block * min(operands.length(choices, most), caps.gm_bytes // caps.block)
        values, highest = partial(operands.atomic_values, choices, dtype), caps.gm_bytes - size
        if not choices.one_in(4):
            highest = min(highest, 64 * caps.block)
        dst = choices.near_edge(0, highest, caps.block)
        step = copy_out_call(choices.pick(sources), dtype, dst, values(size))
        self.script.copy_out(step, 8 * caps.unit, values)

    def observe(self, step: st.Copy, values: Data | None = None, start_only: bool = False) -> None:
        """Adds the copy between the steps that fill its memories and those that read them back."""
        if PATHS[step.type].settled_only:
            step = self.settled(step)
            settings = tuple(self.script.loops.settings(step.type))
            if remembered_fate(self.caps, settings, step) == "unfit":
                return
        reach = self.caps.unit * (2 if self.choices.one_in(2) else 24)
        if step.dtype == "bool":
            values = partial(operands.truth_values, self.choices)
        old = values or (None if "fill" in self.caps.ops else self.script.visible_bytes)
        watched = replace(step, blockCount=1, blockLen=1) if start_only else step
        reads = self.script.prepare(watched, reach, _ENDS + reach, values, old)
        self.add_watched(step, reads)

    def settled(self, step: st.Copy) -> st.Copy:
        """The copy, with any argument changed whose result would not be judged on its path.

        On a device that cannot be reset, as silicon cannot, that includes the fill in L1.
        """
        is_in_doubt = not (self.caps.hello.powerOn or PATHS[step.type].has_default_fill)
        if is_in_doubt and isinstance(step, st.DataCopyPad) and step.isPad:
            step = replace(step, isPad=False)
        return settled_copy(step, bool(self.script.loops.settings(step.type)))

    def add_watched(self, copy: st.Copy, reads: list[st.Read]) -> None:
        self.script.add(copy, *reads)
        self._reads += tuple(reads[:1])

    def code_in(self, field_id: str) -> int:
        """What the program last put in a CTRL field. A reading may leave something else there."""
        field = self.spec.fields[field_id]
        if field_id == ATOMIC_TYPE:
            return field.code_of(self.atomic_type or "disabled")
        return self._codes.get(field_id, field.default)

    def blocks_of(self, copy: st.Copy) -> int:
        """The most blocks that the copy can move, under any loop setting that may be in force."""
        return self._extent(copy.type).iterations * max(copy.blockCount, 1)

    def spend(self, blocks: int) -> bool:
        """Takes these blocks from the program's budget, or returns False if too few are left."""
        if blocks > self.blocks_left:
            return False
        self.blocks_left -= blocks
        return True

    def cast(self, kind: operands.CastKind | None = None, most: int = 16) -> None:
        kind = kind or self.choices.pick(self.caps.casts)
        self.script.add(operands.cast(self.choices, self.spec, kind, most))

    def elementwise(
        self,
        kind: tuple[str, DType] | None = None,
        most: int = 16,
        pattern: operands.Pattern | None = None,
    ) -> None:
        op, dtype = kind or self.choices.pick(self.caps.elementwise)
        self._add_fitted(*operands.elementwise(self.choices, st.OPS[op], dtype, most, pattern))

    def mmad(self, kind: tuple[DType, DType] | None = None, large: bool = False) -> None:
        a, b = kind or self.choices.pick(self.caps.matrices)
        types = read_as(self.spec, a, b, self.code_in(HIFLOAT8))
        self._add_fitted(operands.mmad(self.choices, a, b, types, large))

    def _add_fitted(self, *steps: st.Step) -> None:
        """Adds steps, adjusted to fit the extra limits. They must not affect the tracked state."""
        self.script.add(*map(self.caps.extra_limits.fit, steps))

    def _extent(self, path: Direction) -> LoopExtent:
        return LoopExtent.of(path, self.script.loops.settings(path))

    def _overlaps(self, step: st.Copy) -> bool:
        settings, block = self.script.loops.settings(step.type), self.caps.block
        return any(plan_transfer(step, loop, block).destination.overlaps() for loop in settings)

    def _pads_under_loop(self, step: st.Copy) -> bool:
        if not isinstance(step, st.DataCopyPad) or LOOP_PADDING not in self.spec.points:
            return False
        may_be_on = any(map(turns_on, self.script.loops.settings(step.type)))
        return may_be_on and step.mode == "Normal" and bool(step.leftPadding or step.rightPadding)

    def _may_contest(self, step: st.Copy) -> bool:
        """Whether this copy may be given arguments that some readings refuse in loop mode.

        Those can be judged only if loop mode is surely on and the copy moves data.
        """
        sizes = [loop.loop1Size * loop.loop2Size for loop in self.script.loops.settings(step.type)]
        moves_data = step.blockCount > 0 and step.blockLen > 0
        is_open = self.caps.hello.checks and not PATHS[step.type].settled_only
        return is_open and moves_data and min(sizes, default=0) > 1

    def add_call(self, call: st.Step) -> None:
        """Adds a call that the device may accept, and notes how it changes the state."""
        self.script.add(call)
        self.script.loops.follow(call)
        if isinstance(call, st.SetCtrlSpr | st.ResetCtrlSpr):
            if field := layout_of(self.spec).whole.get((call.startBit, call.endBit)):
                code = call.value if isinstance(call, st.SetCtrlSpr) else field.default
                self._now_holds(field.id, code if code in field.codes else field.default)
        elif isinstance(call, st.InitSocState):
            self._codes, self.atomic_type = {}, None
            for write in self.caps.fixed_setting:
                self.add_call(write)
        elif isinstance(call, st.DisableDmaAtomic):
            self.atomic_type = None
        elif isinstance(call, st.AtomicSetter):
            self.atomic_type = call.dtype
            if function := st.op_of(call).function:
                self._now_holds(ATOMIC_OP, self.spec.fields[ATOMIC_OP].code_of(function))

    def _now_holds(self, field_id: str, code: int) -> None:
        self._codes = self._codes | {field_id: code}
        if field_id == ATOMIC_TYPE:
            name = self.spec.fields[field_id].codes[code].name
            self.atomic_type = next((dtype for dtype in SIZE if dtype == name), None)
