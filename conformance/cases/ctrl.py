"""The CTRL register as its accessors show it."""

from itertools import permutations

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.programs.ctrl_calls import SETTERS, malformed_pairs, non_default_code
from ascert.conformance.programs.script import Script
from ascert.model.ctrl import layout_of
from ascert.spec import steps as st
from ascert.spec.dtypes import CORE_DTYPES, short_name
from ascert.spec.fields import ATOMIC_OP, ATOMIC_TYPE, FLOAT_SATURATION, GLOBAL
from ascert.spec.schema import FieldRule


def add_cases(kit: CaseBuilder) -> None:
    for key, field in kit.spec.fields.items():
        _field_cases(kit, key.rpartition(".")[2], field)
        _bad_values(kit, key.rpartition(".")[2], field)
    _whole_register(kit)
    _bad_pairs(kit)
    _setters(kit)


def set_all(s: Script, oppose: bool) -> None:
    """Every field to its default, or every field away from it."""
    for key, field in s.spec.fields.items():
        if oppose or key == FLOAT_SATURATION:  # the one field whose power-on value is open
            s.set(key, non_default_code(field) if oppose else field.default)


def _field_cases(kit: CaseBuilder, name: str, field: FieldRule) -> None:
    for code in field.codes:
        for among, oppose in (("defaults", False), ("opposed", True)):
            smoke = code == non_default_code(field) and not oppose
            if s := kit.case(f"ctrl/set/{name}/{code}/among-{among}", "ctrl.set", smoke):
                set_all(s, oppose)
                s.set(field.id, code)
                s.get()
    if s := kit.case(f"ctrl/set/{name}/every-change", "ctrl.set", field.id == ATOMIC_TYPE):
        for first, second in permutations(field.codes, 2):
            s.set(field.id, first)
            s.set(field.id, second)
            s.get(field.id)
    for code in field.codes:
        if s := kit.case(
            f"ctrl/reset/{name}/from-{code}", "ctrl.reset", field.id == GLOBAL and not code
        ):
            set_all(s, oppose=True)
            s.set(field.id, code)
            s.add(st.ResetCtrlSpr(*field.bits))
            s.get()
    if s := kit.case(f"ctrl/power-on/{name}", "ctrl.power-on", field.id == GLOBAL):
        s.power_on, s.before = True, [st.SetCtrlSpr(*field.bits, non_default_code(field))]
        s.get(field.id)


def _bad_values(kit: CaseBuilder, name: str, field: FieldRule) -> None:
    low, high = st.c_range("SetCtrlSpr", "value")
    size = 1 << field.width
    values = {
        "one-past": size,
        "one-past-plus-1": size + 1,
        "next-bit": 4 * size + 1,
        "int64-min": low,
    }
    values |= {f"bit-{bit}-plus-1": (1 << bit) + 1 for bit in (8, 16, 31, 32, 62)}
    values["negative"] = -(1 << 8) + 1
    if field.width == 1:  # in a wider field these would leave a reserved code, which is not judged
        values |= {"minus-1": -1, "int64-max": high, "bit-3": 8}
    values |= {f"reserved-{code}": code for code in range(size) if code not in field.codes}
    for label, value in values.items():
        if s := kit.case(
            f"ctrl/value/{name}/{label}", "ctrl.value", field.id == GLOBAL and label == "one-past"
        ):
            set_all(s, oppose=False)
            if not value & size - 1:  # so that clearing the field shows
                s.set(field.id, 1)
            s.invalid(
                st.SetCtrlSpr(*field.bits, value), st.SetCtrlSpr(*field.bits, max(field.codes))
            )
            s.get()


def _whole_register(kit: CaseBuilder) -> None:
    width = layout_of(kit.spec).width
    for among, oppose in (("defaults", False), ("opposed", True)):
        if s := kit.case(f"ctrl/get/{among}/whole", "ctrl.get", oppose):
            set_all(s, oppose)
            s.add(st.GetCtrlSpr(0, width - 1))
        for first in range(0, width, 16):
            if s := kit.case(f"ctrl/get/{among}/from-{first}", "ctrl.get"):
                set_all(s, oppose)
                s.add(
                    *[
                        st.GetCtrlSpr(a, b)
                        for a in range(first, min(first + 16, width))
                        for b in range(a, width)
                    ]
                )
        if s := kit.case(f"ctrl/init/{among}", "ctrl.init", oppose):
            set_all(s, oppose)
            s.init()
            s.get()
    if s := kit.case("ctrl/init/keeps-float-saturation-clear", "ctrl.init"):
        set_all(s, oppose=True)
        s.set(FLOAT_SATURATION, "saturate")
        s.init()
        s.get()
    if s := kit.case("ctrl/power-on/float-saturation-after-clear", "ctrl.power-on"):
        s.power_on, s.before = True, [st.SetCtrlSpr(*kit.spec.fields[FLOAT_SATURATION].bits, 0)]
        s.get(FLOAT_SATURATION)


def _bad_pairs(kit: CaseBuilder) -> None:
    layout = layout_of(kit.spec)
    fields, width = list(layout.whole), layout.width
    malformed = malformed_pairs(width, fields)
    pairs = [
        *sorted(layout.partial),
        *((bit, bit) for bit in range(width)),
        (0, width - 1),
        *malformed,
    ]
    for (start, end), (_, later) in zip(fields, [*fields[1:], fields[-1]], strict=True):
        pairs += [(start - 1, end), (start, end + 1), (start, later)]
    standard = set(pairs)
    if kit.has("full"):
        pairs += [(start, end) for start in range(width) for end in range(start, width)]
    smoke = {(fields[0][1], fields[0][0]), (fields[-2][0], fields[-1][1])}
    for pair in dict.fromkeys(pair for pair in pairs if pair not in layout.whole):
        nearest = min(fields, key=lambda field: abs(field[0] - pair[0]) + abs(field[1] - pair[1]))
        name, full = f"{pair[0]}..{pair[1]}", pair not in standard
        if s := kit.case(f"ctrl/bits/set/{name}", "ctrl.bits", pair in smoke, full):
            set_all(s, oppose=False)
            s.invalid(st.SetCtrlSpr(*pair, 1), st.SetCtrlSpr(*nearest, 1))
            s.get()
        if not full and (s := kit.case(f"ctrl/bits/reset/{name}", "ctrl.bits")):
            set_all(s, oppose=True)
            s.invalid(st.ResetCtrlSpr(*pair), st.ResetCtrlSpr(*fields[-1]))
            s.get()
        if pair in layout.partial and (s := kit.case(f"ctrl/bits/clear/{name}", "ctrl.bits")):
            s.set(ATOMIC_TYPE, max(kit.spec.fields[ATOMIC_TYPE].codes))
            s.set(ATOMIC_OP, max(kit.spec.fields[ATOMIC_OP].codes))
            s.add(st.SetCtrlSpr(*pair, 0))
            s.get(ATOMIC_TYPE, ATOMIC_OP)
        if pair in malformed and (
            s := kit.case(f"ctrl/bits/get/{name}", "ctrl.get", pair == (0, width))
        ):
            s.invalid(st.GetCtrlSpr(*pair), st.GetCtrlSpr(0, width - 1))


def _setters(kit: CaseBuilder) -> None:
    takes = kit.spec.dtypes("SetAtomicAdd")
    for name, setter in SETTERS.items():
        for dtype in CORE_DTYPES:
            rule = "atomic.setters" if dtype in takes else "atomic.types"
            smoke = (name, dtype) in (("max", "half"), ("type", "int8_t"), ("add", "double"))
            if s := kit.case(f"ctrl/setter/{name}/{short_name(dtype)}", rule, smoke):
                for earlier in (
                    ("min", "max", "add")
                    if dtype in takes
                    else ("max" if name == "min" else "min",)
                ):
                    s.set(ATOMIC_TYPE, "int16_t" if dtype == "int32_t" else "int32_t")
                    s.set(ATOMIC_OP, earlier)
                    s.invalid(setter(dtype), None if dtype in takes else setter(takes[0]))
                    s.get(ATOMIC_TYPE, ATOMIC_OP)
    if s := kit.case("ctrl/setter/disable", "atomic.disable", smoke=True):
        for dtype, operation in zip(takes, ("add", "max", "min") * len(takes), strict=False):
            s.set(ATOMIC_TYPE, dtype)
            s.set(ATOMIC_OP, operation)
            s.add(st.DisableDmaAtomic())
            s.get(ATOMIC_TYPE, ATOMIC_OP)
