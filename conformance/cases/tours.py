"""Programs that visit many bins at about one step each. A small tier is made mostly of these."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

import numpy as np
from msgspec.structs import replace

from ascert.conformance.cases.builder import AWAY_FROM_DEFAULTS, CaseBuilder
from ascert.conformance.programs.arithmetic_operands import (
    elementwise_steps,
    operand_pairs,
    split_by_overflow,
)
from ascert.conformance.programs.bit_patterns import repeating, spread
from ascert.conformance.programs.calls import STYLES, Style, cast_call, loop_call, sat_modes
from ascert.conformance.programs.cast_inputs import beyond_range
from ascert.conformance.programs.choices import SeededChoices
from ascert.conformance.programs.ctrl_calls import (
    ONE_BIT_FIELDS,
    SETTERS,
    field_slug,
    non_default_code,
)
from ascert.conformance.programs.histories import Kind
from ascert.conformance.programs.script import MARKER
from ascert.conformance.programs.walker import Walker
from ascert.spec import steps as st
from ascert.spec.fields import (
    ATOMIC_OP,
    ATOMIC_TYPE,
    CAST_SATURATION,
    FLOAT_SATURATION,
    HIFLOAT8,
    INTEGER_SATURATION,
)
from ascert.spec.paths import OUTBOUND, PATHS, Direction

# A covering array of 16 rows, in which each column is the parity of some bits of the row's number.
# Any three columns hold every combination, and in the first 8 rows any two do.
_COLUMNS = (0b0001, 0b0010, 0b0100, 0b0111, 0b1011, 0b1101, 0b1110)
_ROWS = 16
_REFUSALS = 4  # of each kind, so that each reason for one is likely to occur


def add_cases(builder: CaseBuilder) -> None:
    _register(builder)
    _through_reserved_codes(builder)
    for (among, away), refusals in product(AWAY_FROM_DEFAULTS.items(), (False, True)):
        for kept in (*builder.slugs, "ctrl"):
            name = builder.named(f"state/tour/{kept}-kept/{among}")
            _kept(builder, name, builder.slugs.get(kept), away, refusals)
    for row in range(_ROWS):
        _switches(builder, row)
    _two_changes(builder)
    for (slug, path), style, looped in product(builder.slugs.items(), STYLES, (False, True)):
        _chain(builder, f"{'loop' if looped else 'copy'}/{slug}/{style}/tour", path, style, looped)


def _register(builder: CaseBuilder) -> None:
    """Each way to write each field, among fields that are all away from their defaults."""
    spec = builder.spec
    whole = st.GetCtrlSpr(0, spec.amounts["ctrl.get"] - 1)
    if s := builder.case("ctrl/tour/fields", "ctrl.set"):
        s.set_all(away_from_defaults=True)
        for key, field in spec.fields.items():
            away = max(code for code in field.codes if code != field.default)
            s.add(
                st.SetCtrlSpr(*field.bits, field.default), whole, st.SetCtrlSpr(*field.bits, away)
            )
            if key != HIFLOAT8:
                s.add(whole, st.ResetCtrlSpr(*field.bits), whole, st.SetCtrlSpr(*field.bits, away))
        s.add(st.InitSocState(), whole)
    if s := builder.case("ctrl/tour/save-and-restore", "ctrl.set"):
        # As a kernel does: each field is saved and changed, and later ones outlive its restoring.
        s.set_all(away_from_defaults=False)
        fields = list(spec.fields.values())
        for field, other in zip(fields, np.roll(list(spec.fields), 1).tolist(), strict=True):
            s.get(field.id)
            s.set(field.id, non_default_code(field))
            s.set(other, non_default_code(spec.fields[other]))
            s.set(field.id, field.default)
            # A device that echoes the last Set fails these.
            s.add(replace(whole, startBit=field.bits[0]), whole)
            s.set(other, spec.fields[other].default)
    if s := builder.case("ctrl/tour/atomic-writers", "atomic.setters"):
        choices, dtypes = SeededChoices(s.id), spec.dtypes("SetAtomicAdd")
        fields = [field for field in spec.fields.values() if field.width > 1]
        writers = [*SETTERS.values(), *fields]
        for first, second in product(writers, repeat=2):
            for writer in (first, second):
                if isinstance(writer, type):
                    s.add(writer(choices.pick(dtypes)))
                else:
                    s.set(writer.id, choices.pick(list(writer.codes)[1:]))
                s.add(whole)


def _through_reserved_codes(builder: CaseBuilder) -> None:
    """Writes a reserved code and then replaces it. Its effect is unknown, but must not last."""
    for key in (ATOMIC_TYPE, ATOMIC_OP):
        name, field = f"atomic/traffic/through-reserved/{field_slug(key)}", builder.spec.fields[key]
        if s := builder.case(name, "atomic.apply"):
            reserved = (1 << field.width) - 1
            ends = (st.DisableDmaAtomic(), st.SetAtomicMin("half"), st.ResetCtrlSpr(*field.bits))
            for end in (*ends, st.InitSocState()):
                s.set_atomics("int32_t", "max")
                s.set(key, reserved)
                s.add(end)
                s.get(ATOMIC_TYPE)
            s.set_atomics("int32_t", "max")
            s.set(key, reserved)
            s.set(key, "int32_t" if key == ATOMIC_TYPE else "add")
            s.copy_on(
                OUTBOUND,
                dtype="int32_t",
                new=repeating([3], "int32_t"),
                old=repeating([5], "int32_t"),
            )


def _kept(
    builder: CaseBuilder, name: str, path: Direction | None, away: bool, refusals: bool
) -> None:
    """Every call that must leave a path's state, or CTRL, alone, and then a read of it."""
    rule = "call.refusal-changes-nothing" if refusals else "loop.persists" if path else "ctrl.set"
    if not (s := builder.case(f"{name}/{'refusals' if refusals else 'valid'}", rule)):
        return
    fields = [key for key in builder.spec.fields if key != HIFLOAT8]
    walker = Walker(s, SeededChoices(s.id), fields, ("float", "int32_t"))
    s.set_all(away and not path)
    if path and away:
        walker.call(Kind("SetLoopModePara", path))
    if path and PATHS[path].pads:
        walker.call(Kind("SetPadValue"))
    for kind in (kind for kind in builder.kinds if kind.refused == refusals):
        writes_ctrl = st.OPS[kind.op].family == "atomic-setter" or kind.op in _CTRL_WRITERS
        writes_path = (kind.path == path and "Loop" in kind.op) or kind.op == "InitSocState"
        if refusals:
            for _ in range(_REFUSALS):
                walker.call(kind, observed=False)
        elif not (writes_path if path else writes_ctrl):
            walker.call(kind, observed=False, padded=True)
    for key, field in builder.spec.fields.items() if path and not refusals else ():
        s.set(key, field.code_of("float") if key == ATOMIC_TYPE else non_default_code(field))
    walker.call(Kind("DataCopyPad", path) if path else Kind("GetCtrlSpr"), padded=True)
    if path and away and not refusals:
        walker.call(Kind("InitSocState"))
        walker.call(Kind("DataCopyPad", path))


_CTRL_WRITERS = ("SetCtrlSpr", "ResetCtrlSpr", "InitSocState", "DisableDmaAtomic")


def _switches(builder: CaseBuilder, row: int) -> None:
    """Every Cast and vector op beyond its range, in one state of all the one-bit fields."""
    spec = builder.spec
    *codes, trait = ((row & column).bit_count() % 2 for column in _COLUMNS)
    state = dict(zip(ONE_BIT_FIELDS, codes, strict=True))
    if s := builder.case(f"cast/tour/state-{row}", "ctrl.field.global"):
        s.enter(state)
        for (src, dst), (modes, takes_sat_mode) in spec.casts_with(()).items():
            if takes_sat_mode or row in (0, 1, _ROWS - 2, _ROWS - 1):
                sats = sat_modes(spec, src, dst)
                bits = beyond_range(src, dst)
                s.add(cast_call(src, dst, modes[row % len(modes)], sats[trait % len(sats)], bits))
    if s := builder.case(f"arith/tour/state-{row}", "ctrl.field.global"):
        s.enter(state)
        for op in st.ops_in("elementwise", ()):
            for dtype in spec.dtypes(op.name):
                if dtype == "half" or row < _ROWS // 2:
                    fitting, beyond = split_by_overflow(op.function, dtype, operand_pairs(dtype))
                    parts = zip(fitting, beyond, strict=True)
                    operands = [
                        np.append(spread(one, 8), spread(other, 40)) for one, other in parts
                    ]
                    s.add(*elementwise_steps(op, dtype, *operands))


def _two_changes(builder: CaseBuilder) -> None:
    """Each pair of fields changes between two uses, which a checksum of CTRL may not show."""
    if not (s := builder.case("mmad/tour/two-changes", "ctrl.set")):
        return
    state = {key: builder.spec.fields[key].default for key in ONE_BIT_FIELDS}
    walker = Walker(s, SeededChoices(s.id), [])
    s.set(FLOAT_SATURATION, state[FLOAT_SATURATION])
    for pair in ((), *combinations(ONE_BIT_FIELDS, 2)):
        for key in pair:
            state[key] ^= 1
            s.set(key, state[key])
        walker.fields = [key for key in pair if key in (CAST_SATURATION, INTEGER_SATURATION)][:1]
        for op in ("Add", "Cast", "Mmad"):
            walker.call(Kind(op))


def _chain(builder: CaseBuilder, name: str, path: Direction, style: Style, looped: bool) -> None:
    """Each copy differs from the one before in one argument, of its own or of the loop."""
    if not (s := builder.case(name, "loop.persists" if looped else "copy.blocks")):
        return
    unit, row = builder.unit, PATHS[path]
    size = (26 if looped else 13) * unit
    copy = builder.copy(path, style, count=1 if looped else 2, length=8, isPad=True, paddingValue=5)
    setting = loop_call(path, 2, 2, (unit, 5 * unit), (2 * unit, 7 * unit))
    s.add(st.Write(row.source, copy.src, s.visible_bytes(size).hex()))
    marks = (
        st.Fill(row.destination, copy.dst, size, MARKER),
        st.Read(row.destination, copy.dst, size),
    )
    for changes in ({}, *_changes(copy, setting if looped else None, unit)):
        if changes.keys() <= set(setting.__struct_fields__) and looped:
            setting = replace(setting, **changes)
            s.reset_loop(path)
            s.loop(setting)
        else:
            copy = replace(copy, **changes)
        if "isPad" in changes:
            s.add(st.SetPadValue(copy.dtype, 0x1234))
        s.add(marks[0], copy, marks[1])


def _changes(
    copy: st.Copy, setting: st.SetLoopModePara | None, unit: int
) -> Iterator[dict[str, Any]]:
    if setting:
        for name in st.numeric_fields("SetLoopModePara")[::-1]:
            stride_step = unit if name.startswith("loop1") else 2 * unit
            yield {name: getattr(setting, name) + (1 if "Size" in name else stride_step)}
        yield {"dst": copy.dst + unit}
        return
    pads = PATHS[copy.type].pads and isinstance(copy, st.DataCopyPad)
    steps = {"src": unit, "dst": unit, "blockLen": 4 if isinstance(copy, st.DataCopyPad) else 1}
    for name in st.numeric_fields(st.op_name(copy), copy.type):
        yield {name: getattr(copy, name) + steps.get(name, 1)}
    if pads:
        yield from ({"dtype": "half"}, {"isPad": False}, {"isPad": True})
    if isinstance(copy, st.DataCopyPad):
        yield {"mode": "Normal" if copy.mode == "Compact" else "Compact"}
