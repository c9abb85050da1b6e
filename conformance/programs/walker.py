"""Makes a call of any kind in whatever state a program is in, with arguments from small pools.

Few values and little memory make calls meet often: the same setting twice, a load of what was just
stored, a refusal between a call and its repeat.
"""

from typing import Any

from msgspec.structs import replace

from ascert.conformance.programs.arithmetic_operands import elementwise_steps, modest_values
from ascert.conformance.programs.bit_patterns import bits_of
from ascert.conformance.programs.calls import (
    STYLES,
    alignment_unit,
    cast_call,
    copy_call,
    loop_call,
)
from ascert.conformance.programs.choices import Choices
from ascert.conformance.programs.ctrl_calls import SETTERS
from ascert.conformance.programs.histories import Kind
from ascert.conformance.programs.script import MARKER, Script
from ascert.model.machine import Machine
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType
from ascert.spec.fields import (
    ATOMIC_TYPE,
    CAST_SATURATION,
    HIFLOAT8,
    INTEGER_SATURATION,
)
from ascert.spec.paths import CORE_PATHS, PATHS, Direction, Mem

_WINDOW = 6  # the size in units of the memory that a copy uses, under any setting
_BEYOND = [1e6, float("nan"), -70000.5, 1.5]  # each switch changes the result of some of these


class Walker:
    """`fields` are the CTRL fields to write. With `shared`, all paths use the same bytes."""

    def __init__(
        self,
        script: Script,
        choices: Choices,
        fields: list[str],
        dtypes: tuple[DType, ...] = ("int32_t", "float"),
        shared: bool = False,
    ) -> None:
        self.script, self.choices, self.spec = script, choices, script.spec
        self.fields, self.dtypes, self.shared = fields, dtypes, shared
        self.unit = alignment_unit(self.spec)
        self._machine, self._followed = Machine(self.spec, dry=True), 0
        self._written: set[tuple[Mem, int]] = set()

    def call(self, kind: Kind, observed: bool = True, padded: bool = False) -> None:
        """Adds a call of this kind.

        With `observed`, a copy is read back at once. With `padded`, its fill shows the pad value.
        """
        op = st.OPS[kind.op]
        if op.family == "copy":
            self._copy(kind, observed, padded)
        elif op.family == "state" or op.family == "atomic-setter":
            step = self._state_call(kind)
            if kind.refused:
                self.script.add(self._made_invalid(step))
            else:
                self.script.loop(step)
        else:
            self.script.add(*self._computation(op))

    def overwrite(self) -> None:
        """Changes a few bytes of a window through the back door."""
        memory, start = self.choices.pick(sorted(self._written))
        start += self.unit * self.choices.below(_WINDOW)
        if self.choices.one_in(3):
            self.script.add(st.Fill(memory, start, self.unit, self.choices.pick((0, 0x3C))))
        else:
            self.script.add(st.Write(memory, start, self._values(self.unit).hex()))

    def read_all(self) -> None:
        self.script.add(*[st.Read(*window, self._size) for window in sorted(self._written)])

    @property
    def _size(self) -> int:
        return (_WINDOW + (2 if self.shared else 0)) * self.unit

    def _atomic_type(self) -> DType | None:
        for step in self.script.steps[self._followed :]:
            if st.op_of(step).family in ("state", "atomic-setter"):
                self._machine.step(step)
        self._followed = len(self.script.steps)
        code = self.spec.fields[ATOMIC_TYPE].codes[self._machine.ctrl.peek(ATOMIC_TYPE)]
        return next((dtype for dtype in SIZE if dtype == code.name), None)

    def _values(self, size: int) -> bytes:
        return modest_values(self.choices.below(1 << 30), self.dtypes[0], size)

    def _window(self, memory: Mem, number: int) -> int:
        start = (8 if self.shared else 8 + 16 * number) * self.unit
        if (memory, start) not in self._written:
            self._written.add((memory, start))
            self.script.add(st.Write(memory, start, self._values(self._size).hex()))
        return start

    def _copy(self, kind: Kind, observed: bool, padded: bool) -> None:
        choices, script, unit = self.choices, self.script, self.unit
        atomic = self._atomic_type()
        dtype, shift = atomic or self.dtypes[0], unit * choices.below(3 if self.shared else 1)
        step: st.Step
        if kind.path is None:
            if dtype not in self.spec.dtypes("CopyOut"):
                return
            memory: Mem = "GM"
            start = self._window(memory, len(CORE_PATHS))
            step, size = st.CopyOut("L0C", dtype, start + shift, self._values(unit).hex()), 3 * unit
        else:
            path, number = PATHS[kind.path], list(PATHS).index(kind.path)
            memory, size = path.destination, self._size
            source, start = self._window(path.source, number), self._window(memory, number)
            source += unit * choices.below(3 if self.shared else 1)
            ub, gm = path.sides(source, start + shift)
            fields: dict[str, Any] = {"ub": ub, "gm": gm, "dtype": dtype, "paddingValue": 7}
            fields |= {
                "length": choices.pick((unit - 8, unit - 8, unit)),
                "isPad": choices.one_in(4),
            }
            style = choices.pick((STYLES[0], *STYLES))
            if padded and path.has_default_fill:
                style, fields = STYLES[0], fields | {"length": unit - 8, "isPad": False}
            elif self.shared and not kind.refused and choices.one_in(16):
                fields["count"] = 0
            elif self.shared and not script.loops.settings(kind.path):
                fields |= {"count": choices.pick((1, 2)), "leftPadding": choices.below(2)}
            step = copy_call(kind.path, style, unit, **fields)
            if observed and not self.shared and not (atomic and path.takes_atomics):
                script.add(st.Fill(memory, start, size, MARKER))
        script.add(self._made_invalid(step) if kind.refused else step)
        if observed:
            script.add(st.Read(memory, start, size if kind.path or self.shared else unit))

    def _settings(self, path: Direction) -> list[st.SetLoopModePara]:
        unit = self.unit
        found = [
            loop_call(path, 2, 2, (unit, 3 * unit), (2 * unit, 3 * unit)),
            loop_call(path, 3, 1, (2 * unit, 3 * unit), (unit, 3 * unit)),
        ]
        return [*found, replace(found[0], loop1Size=1, loop2Size=1)] if self.shared else found

    def _state_call(self, kind: Kind) -> st.Step:
        choices, make = self.choices, st.STEP_TYPES[kind.op]
        if kind.path:
            is_set = make is st.SetLoopModePara
            return (
                choices.pick(self._settings(kind.path))
                if is_set
                else st.ResetLoopModePara(kind.path)
            )
        if st.OPS[kind.op].family == "atomic-setter":
            return choices.pick(list(SETTERS.values()))(choices.pick(self.dtypes))
        if make is st.SetPadValue:
            return st.SetPadValue(self.dtypes[0], choices.pick((0x11, 0x22)))
        if make is st.GetCtrlSpr:
            return st.GetCtrlSpr(0, self.spec.amounts["ctrl.get"] - 1)
        if "Ctrl" not in kind.op:
            return make()  # type: ignore[call-arg]
        field = self.spec.fields[choices.pick(self.fields)]
        if make is st.ResetCtrlSpr:
            return st.ResetCtrlSpr(*field.bits)
        codes = list(field.codes)
        if field.id == ATOMIC_TYPE:
            codes = [field.default, *map(field.code_of, self.dtypes)]
        if choices.one_in(2):  # or else Reset and InitSocState would mostly have nothing to undo
            codes.remove(field.default)
        return st.SetCtrlSpr(*field.bits, choices.pick(codes))

    def _made_invalid(self, step: st.Step) -> st.Step:
        """The same call, with one argument changed to a value that every reading refuses."""
        choices, unit = self.choices, self.unit
        if isinstance(step, st.SetLoopModePara):
            name = choices.pick(st.numeric_fields("SetLoopModePara"))
            in_buffer = name in PATHS[step.type].buffer_fields.loop_strides  # type: ignore[index]
            bad = 1 << 23 if "Size" in name else 1 << 41
            return replace(step, **{name: unit + 1 if in_buffer and choices.one_in(2) else bad})
        if isinstance(step, st.Copy):
            name = PATHS[step.type].buffer_fields.address
            if isinstance(step, st.DataCopyPad) and PATHS[step.type].pads:
                step = replace(step, isPad=True)
            return replace(step, **{name: getattr(step, name) + choices.pick((4, 1 << 20))})
        if isinstance(step, st.SetCtrlSpr | st.ResetCtrlSpr):
            start, end = step.startBit, step.endBit
            start, end = choices.pick(((start, end + 3), (end + 1, start), (start + 64, end + 64)))
            return replace(step, startBit=start, endBit=max(end, 11) if start < end else end)
        if isinstance(step, st.GetCtrlSpr):
            return replace(step, endBit=step.endBit + 1)
        return replace(step, dtype=choices.pick(("uint8_t", "int64_t")))

    def _computation(self, op: st.Op) -> list[st.Step]:
        """A computation whose result depends on the fields that this walker writes."""
        choices, fields = self.choices, self.fields
        if op.family == "matrix":
            kind = self.spec.fields[HIFLOAT8].dtypes[0]
            return [st.Mmad(kind, kind, 1, 2, 1, choices.pick(("08", "39")), "0838")]
        integers = [CAST_SATURATION in fields or INTEGER_SATURATION in fields]
        is_integer = choices.pick((False, True) if len(fields) > 1 else integers)
        if op.family == "cast":
            target: DType = "int16_t" if is_integer else "fp8_e5m2_t"
            return [cast_call("float", target, "RINT", "NO_SAT", bits_of(_BEYOND, "float"))]
        dtype: DType = "int16_t" if is_integer else "half"
        operands = [bits_of([30000 if is_integer else 60000, choices.pick((1, 2))], dtype)] * 2
        return elementwise_steps(op, dtype, *operands)
