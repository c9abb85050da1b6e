"""Writes a stateful program move by move. It stays inside the suite under every reading."""

from functools import partial

from msgspec.structs import replace

from ascert.conformance.programs.calls import Style, copy_call, loop_call
from ascert.conformance.programs.ctrl_calls import SETTERS
from ascert.conformance.programs.script import STANDARD_BLOCKS, Script
from ascert.fuzz import operands
from ascert.fuzz.capabilities import Capabilities
from ascert.fuzz.choices import Choices
from ascert.fuzz.invalid import InvalidCall
from ascert.fuzz.transfers import (
    LOOP_KINDS,
    Reach,
    any_loop_setting,
    loop_setting,
    many_blocks,
    pad_bits,
    stride_names,
    valid_copy,
)
from ascert.model.ctrl import layout_of
from ascert.model.dma import LOOP_PADDING
from ascert.model.geometry import plan_transfer
from ascert.model.switches import read_as
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType
from ascert.spec.fields import ATOMIC_OP, ATOMIC_TYPE, HIFLOAT8
from ascert.spec.paths import INBOUND, OUTBOUND, PATHS, Direction

_ENDS = 256
_SPARE_BLOCKS = 1 << 14  # for the copies that are not counted


class ProgramGenerator:
    """Each move draws what it is not told. It tracks only the state that validity depends on."""

    def __init__(self, menu: Capabilities, choices: Choices) -> None:
        self.menu, self.c, self.spec = menu, choices, menu.spec
        self.script = Script(menu.spec, choices.data(4), menu.gm_bytes)
        self._loops: dict[Direction, list[st.SetLoopModePara]] = {path: [] for path in PATHS}
        self._atomic = "disabled"
        self._hifloat8 = self.spec.fields[HIFLOAT8].default
        self._pad_type: DType | None = None
        self._reads: list[st.Step] = []
        self._last: list[st.Step] = []
        self._blocks = 0

    def set_field(self, field_id: str | None = None, code: int | None = None) -> None:
        field = self.spec.fields[field_id] if field_id else self.c.pick(self.menu.fields)
        code = self.c.pick(list(field.codes)) if code is None else code
        self.script.set(field.id, code)
        self._now_holds(field.id, code)

    def reset_field(self, field_id: str | None = None) -> None:
        field = self.spec.fields[field_id] if field_id else self.c.pick(self.menu.fields)
        if field.id != HIFLOAT8 or self.menu.hello.checks:
            self.script.add(st.ResetCtrlSpr(*field.bits))
            self._now_holds(field.id, field.default)
            if field.id == HIFLOAT8:  # one reading refuses this Reset
                self._read_and_settle(HIFLOAT8)

    def get(self) -> None:
        width = layout_of(self.spec).width
        start, end = self.c.pick(self.menu.fields).bits
        if self.c.one_in(2):
            start, end = self.c.below(start + 1), end + self.c.below(width - end)
        self.script.add(st.GetCtrlSpr(start, end))

    def get_all(self) -> None:
        if "GetCtrlSpr" in self.menu.ops:
            self.script.add(st.GetCtrlSpr(0, layout_of(self.spec).width - 1))

    def init(self) -> None:
        self.script.init()
        self._loops = {path: [] for path in PATHS}
        for key in (ATOMIC_TYPE, HIFLOAT8):
            self._now_holds(key, self.spec.fields[key].default)

    def set_atomic(self, name: str, dtype: DType | None = None) -> None:
        self._atomic = dtype = dtype or self.c.pick(self.menu.atomic_types)
        self.script.add(SETTERS[name](dtype))

    def disable_atomic(self) -> None:
        self.script.add(st.DisableDmaAtomic())
        self._atomic = "disabled"

    def flush(self) -> None:
        self.script.add(st.DataCacheCleanAndInvalid())

    def set_loop(self, path: Direction | None = None, kind: str | None = None) -> None:
        path = path or self.c.pick(self.menu.paths)
        if (
            self._loops[path]
            and "ResetLoopModePara" in self.menu.ops
            and (kind or not self.c.one_in(4))
        ):
            self.reset_loop(path)
        setting = loop_setting(self.c, self.menu, path, kind or self.c.pick(LOOP_KINDS))
        self.script.loop(setting)
        self._loops[path].append(setting)  # after a second Set, either may be in force

    def reset_loop(self, path: Direction | None = None) -> None:
        path = path or self.c.pick(self.menu.paths)
        self.script.reset_loop(path)
        self._loops[path] = []

    def set_and_reset_loop(self) -> None:
        path = self.c.pick(self.menu.paths)
        self._loop_off(path)
        self.script.add(any_loop_setting(self.c, self.menu, path))
        self.reset_loop(path)

    def set_pad_value(self, dtype: DType | None = None) -> None:
        self._pad_type = dtype = dtype or self.c.pick(self.menu.pad_types)
        self.script.add(st.SetPadValue(dtype, pad_bits(self.c, self.menu, dtype)))

    def copy(
        self,
        path: Direction | None = None,
        style: Style | None = None,
        dtype: DType | None = None,
    ) -> None:
        c, menu = self.c, self.menu
        path = path or c.pick([*menu.paths, *(each for each in menu.paths if self._loops[each])])
        style = style or c.pick(menu.styles)
        likely = self._pad_type if self._pad_type and not c.one_in(4) else None
        dtype = self._atomic_type() or dtype or likely or c.pick(menu.copy_types[style])
        reach, atomic = Reach.of(self._loops[path]), self._atomic != "disabled"
        misaligned = atomic and path == OUTBOUND and reach.gm_strides % SIZE[dtype]
        if dtype not in menu.copy_types[style] or (misaligned and not self._loop_off(path)):
            return
        step = valid_copy(c, menu, path, style, dtype, Reach.of(self._loops[path]), atomic)
        if self._pads_under_loop(step) and not (self._may_contest(step) and c.one_in(2)):
            is_pad = isinstance(step, st.DataCopyPad) and (step.isPad or not menu.hello.powerOn)
            step = replace(step, leftPadding=0, rightPadding=0, isPad=is_pad)
        if atomic and path == OUTBOUND and self._overlaps(step):
            step = replace(step, blockCount=1, blockLen=1 if style == "data-copy" else SIZE[dtype])
            if self._overlaps(step) and not self._loop_off(path):
                return
        if not self._spend(Reach.of(self._loops[path]).iterations * step.blockCount):
            return
        if self._may_contest(step) and c.one_in(16):
            name = "src" if path == INBOUND else "dst"
            step = replace(step, **{name: getattr(step, name) ^ SIZE[dtype]})
        self._observe(step, partial(operands.atomic_values, c, dtype) if atomic else None)

    def copy_many_blocks(self, path: Direction, style: Style) -> None:
        dtype = self.c.pick(self.menu.copy_types[style])
        if self._is_plain(path):
            self._observe(many_blocks(self.c, self.menu, path, style, dtype), None)

    def loop_out_of_ub(self, path: Direction) -> None:
        """A copy that would fit, but for one of the loops."""
        menu, c = self.menu, self.c
        highest = menu.span("SetLoopModePara", path, "loop1" + stride_names(path)[0])[1]
        capacity, style = self.spec.amounts["memory.ub"], c.pick(menu.styles)
        if highest >= capacity and self._is_plain(path):
            step = copy_call(
                path,
                style,
                menu.block,
                ub=0,
                gm=0,
                length=menu.block,
                dtype=menu.copy_types[style][0],
            )
            reads = self.script.prepare(step, old=self.script.visible_bytes)
            strides = [c.edgy(capacity, highest, menu.unit), menu.unit][:: c.pick((1, -1))]
            self.script.add(
                loop_call(path, 2, 2, (strides[0], strides[1]), (menu.unit, 2 * menu.unit)),
                step,
                *reads,
            )
            self.reset_loop(path)

    def copy_out(self) -> None:
        c, menu, atomic = self.c, self.menu, self._atomic_type()
        from_l0c = menu.types_of("CopyOut")
        sources = ["L0C"] * (bool(from_l0c) and atomic in (None, *from_l0c))
        sources += ["L1"] * (atomic is not None and menu.hello.checks)
        if not sources or (atomic and atomic not in menu.dtypes):
            return
        dtype, size = atomic or c.pick(from_l0c), menu.block * (1 + c.below(4))
        values = partial(operands.atomic_values, c, dtype)
        highest = (
            menu.gm_bytes - size if c.one_in(4) else min(64 * menu.block, menu.gm_bytes - size)
        )
        dst = c.edgy(0, highest, menu.block)
        step = st.CopyOut(
            "L1" if c.pick(sources) == "L1" else "L0C", dtype, dst, values(size).hex()
        )
        self.script.copy_out(step, 8 * menu.unit, values)

    def cast(self, which: tuple[DType, DType, st.RoundMode] | None = None, most: int = 16) -> None:
        self.script.add(
            operands.cast(self.c, self.menu, *(which or self.c.pick(self.menu.casts)), most)
        )

    def arithmetic(self, which: tuple[str, DType] | None = None, most: int = 16) -> None:
        self.script.add(
            operands.arithmetic(self.c, *(which or self.c.pick(self.menu.arithmetic)), most)
        )

    def mmad(self, which: tuple[DType, DType] | None = None) -> None:
        a, b = which or self.c.pick(self.menu.matrices)
        self.script.add(operands.mmad(self.c, a, b, read_as(self.spec, a, b, self._hifloat8)))

    def breach(self, breach: InvalidCall) -> None:
        """An invalid call, then whatever would show that it had an effect."""
        step = breach.make(self.c)
        if breach.rule == "ctrl.value":  # it may spill into bits that only InitSocState clears
            if "InitSocState" in self.menu.ops:
                if getattr(step, "endBit", None) == self.spec.fields[ATOMIC_TYPE].bits[1]:
                    self._read_and_settle(ATOMIC_OP)  # else a spill could complete a reserved code
                self.script.add(step)
                self.get_all()
                self.init()
            else:
                self._last = [step]
            return
        if isinstance(step, st.Copy):
            if self._is_plain(step.type) and (not breach.contested or self._spend(step.blockCount)):
                self._observe(step, None, glimpse=not breach.contested)
            return
        if breach.contested and isinstance(step, st.SetLoopModePara):
            if not isinstance(step.type, int):
                self._loop_off(step.type)
            self.script.add(step, st.ResetLoopModePara(step.type))
            if self.menu.styles:
                self.copy()
            return
        writes_ctrl = (
            isinstance(step, st.SetCtrlSpr | st.ResetCtrlSpr) and st.op_name(step) in self.menu.ops
        )
        if writes_ctrl and "SetCtrlSpr" in self.menu.ops and breach.rule == "ctrl.bits":
            for field in self.menu.fields:  # so that clearing a bit shows too
                if field.width == 1 and self.c.one_in(2):
                    self.set_field(field.id, 1)
        if (
            isinstance(step, st.SetCtrlSpr)
            and step.value
            and (step.startBit, step.endBit) in layout_of(self.spec).partial
        ):
            self._read_and_settle(ATOMIC_TYPE, ATOMIC_OP)  # else it could complete a reserved code
        self.script.add(step)
        if writes_ctrl:
            self._read_and_settle(ATOMIC_TYPE, ATOMIC_OP, HIFLOAT8)
        elif isinstance(step, st.SetLoopModePara | st.ResetLoopModePara) and self.menu.styles:
            self.copy(None if isinstance(step.type, int) else step.type)
        else:
            self.get_all()

    def reserved_code(self) -> None:
        field = self.spec.fields[self.c.pick((ATOMIC_TYPE, ATOMIC_OP))]
        for code in [code for code in range(1 << field.width) if code not in field.codes][:1]:
            self.script.set(field.id, code)
            self._read_and_settle(field.id)

    def finish(self) -> list[st.Step]:
        """Reads back the register and earlier results, which later calls must have left alone."""
        self.script.add(*self._reads[-3:-1])
        if self._last:
            self._read_and_settle(ATOMIC_TYPE, ATOMIC_OP)
            self.script.add(*self._last)
        self.get_all()
        return self.script.steps

    def _observe(
        self, step: st.Copy, values: "partial[bytes] | None", glimpse: bool = False
    ) -> None:
        reach = self.menu.unit * (2 if self.c.one_in(2) else 24)
        if step.dtype == "bool":
            values = partial(operands.truth_values, self.c)
        old = values or (None if "fill" in self.menu.ops else self.script.visible_bytes)
        shown = replace(step, blockCount=1, blockLen=1) if glimpse else step
        reads = self.script.prepare(shown, reach, _ENDS + reach, values, old)
        self.script.add(step, *reads)
        self._reads += reads[:1]

    def _overlaps(self, step: st.Copy) -> bool:
        transfers = [plan_transfer(step, loop, self.menu.block) for loop in self._loops[step.type]]
        return any(each.destination.overlaps() for each in transfers)

    def _spend(self, blocks: int) -> bool:
        """Counts the blocks, if the program has room for them."""
        if self._blocks + blocks > STANDARD_BLOCKS - _SPARE_BLOCKS:
            return False
        self._blocks += blocks
        return True

    def _pads_under_loop(self, step: st.Copy) -> bool:
        if not isinstance(step, st.DataCopyPad) or LOOP_PADDING not in self.spec.points:
            return False
        is_on = any((each.loop1Size, each.loop2Size) != (1, 1) for each in self._loops[step.type])
        return is_on and step.mode == "Normal" and bool(step.leftPadding or step.rightPadding)

    def _may_contest(self, step: st.Copy) -> bool:
        """What some reading refuses under loop mode is judged only if it is on and data moves."""
        if not self.menu.hello.checks:
            return False
        sizes = [loop.loop1Size * loop.loop2Size for loop in self._loops[step.type]]
        return bool(sizes and min(sizes) > 1 and step.blockCount and step.blockLen)

    def _atomic_type(self) -> DType | None:
        return next((dtype for dtype in SIZE if dtype == self._atomic), None)

    def _loop_off(self, path: Direction) -> bool:
        if self._loops[path] and "ResetLoopModePara" in self.menu.ops:
            self.reset_loop(path)
        return not self._loops[path]

    def _is_plain(self, path: Direction) -> bool:
        """Turns loop mode and atomics off, and says whether the device has the calls for that."""
        if self._atomic != "disabled" and "SetCtrlSpr" in self.menu.ops:
            self.set_field(ATOMIC_TYPE, self.spec.fields[ATOMIC_TYPE].code_of("disabled"))
        return self._loop_off(path) and self._atomic == "disabled"

    def _now_holds(self, field_id: str, code: int) -> None:
        if field_id == ATOMIC_TYPE:
            self._atomic = self.spec.fields[field_id].codes[code].name
        elif field_id == HIFLOAT8:
            self._hifloat8 = code

    def _read_and_settle(self, *field_ids: str) -> None:
        """After a call whose effect depends on the reading, put these fields in a known state."""
        self.get_all()
        for field_id in field_ids if "SetCtrlSpr" in self.menu.ops else ():
            self.set_field(field_id, self.spec.fields[field_id].default)
