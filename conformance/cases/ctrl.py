"""The CTRL register as its accessors show it."""

from itertools import cycle, permutations

from ascert.conformance.cases.builder import AWAY_FROM_DEFAULTS, CaseBuilder
from ascert.conformance.programs.ctrl_calls import (
    ATOMIC_OPERATIONS,
    SETTERS,
    field_slug,
    malformed_pairs,
    non_default_code,
)
from ascert.model.ctrl import layout_of
from ascert.spec import steps as st
from ascert.spec.dtypes import CORE_DTYPES, short_name
from ascert.spec.fields import ATOMIC_OP, ATOMIC_TYPE, FLOAT_SATURATION, GLOBAL
from ascert.spec.schema import FieldRule


def add_cases(builder: CaseBuilder) -> None:
    """Each group has a smoke case, so that `--only` with a group's name selects something."""
    for key, field in builder.spec.fields.items():
        _field_cases(builder, field_slug(key), field)
        _bad_values(builder, field_slug(key), field)
    _whole_register(builder)
    _bad_pairs(builder)
    _setters(builder)


def _field_cases(builder: CaseBuilder, name: str, field: FieldRule) -> None:
    smoke = field.id == GLOBAL
    for code in field.codes:
        for among, away in AWAY_FROM_DEFAULTS.items():
            if s := builder.case(f"ctrl/set/{name}/{code}/among-{among}", "ctrl.set"):
                s.set_all(away)
                s.set(field.id, code)
                s.get()
    if s := builder.case(f"ctrl/set/{name}/every-change", "ctrl.set", smoke=smoke):
        for first, second in permutations(field.codes, 2):
            s.set(field.id, first)
            s.set(field.id, second)
            s.get(field.id)
    for code in field.codes:
        if s := builder.case(
            f"ctrl/reset/{name}/from-{code}", "ctrl.reset", smoke=smoke and code != field.default
        ):
            s.set_all(away_from_defaults=True)
            s.set(field.id, code)
            s.add(st.ResetCtrlSpr(*field.bits))
            s.get()
    if s := builder.case(f"ctrl/power-on/{name}", "ctrl.power-on", smoke=smoke):
        s.power_on, s.before = True, [st.SetCtrlSpr(*field.bits, non_default_code(field))]
        s.get(field.id)


def _bad_values(builder: CaseBuilder, name: str, field: FieldRule) -> None:
    low, high = st.c_range("SetCtrlSpr", "value")
    size = 1 << field.width
    values = {"one-past": size, "one-past-plus-1": size + 1, "next-bit": 4 * size + 1}
    values["int64-min"] = low
    values |= {f"bit-{bit}-plus-1": (1 << bit) + 1 for bit in (8, 16, 31, 32, 62)}
    values["negative"] = -(1 << 8) + 1
    if field.width == 1:  # in a wider field these would leave a reserved code, which is not judged
        values |= {"minus-1": -1, "int64-max": high, "bit-3": 8}
    values |= {f"reserved-{code}": code for code in range(size) if code not in field.codes}
    for label, value in values.items():
        smoke = (field.id, label) == (GLOBAL, "one-past")
        if s := builder.case(f"ctrl/value/{name}/{label}", "ctrl.value", smoke=smoke):
            s.set_all(away_from_defaults=False)
            if value % size == 0:  # so that clearing the field shows
                s.set(field.id, 1)
            twin = st.SetCtrlSpr(*field.bits, max(field.codes))
            s.invalid(st.SetCtrlSpr(*field.bits, value), twin)
            s.get()


def _whole_register(builder: CaseBuilder) -> None:
    width = layout_of(builder.spec).width
    for among, away in AWAY_FROM_DEFAULTS.items():
        if s := builder.case(f"ctrl/get/{among}/whole", "ctrl.get", smoke=away):
            s.set_all(away)
            s.add(st.GetCtrlSpr(0, width - 1))
        for first in range(0, width, 16):
            if s := builder.case(f"ctrl/get/{among}/from-{first}", "ctrl.get"):
                s.set_all(away)
                for start in range(first, min(first + 16, width)):
                    s.add(*[st.GetCtrlSpr(start, end) for end in range(start, width)])
        if s := builder.case(f"ctrl/init/{among}", "ctrl.init", smoke=away):
            s.set_all(away)
            s.init()
            s.get()
    if s := builder.case("ctrl/init/keeps-float-saturation-clear", "ctrl.init"):
        s.set_all(away_from_defaults=True)
        s.set(FLOAT_SATURATION, "saturate")
        s.init()
        s.get()
    if s := builder.case("ctrl/power-on/float-saturation-after-clear", "ctrl.power-on"):
        s.power_on, s.before = True, [st.SetCtrlSpr(*builder.spec.fields[FLOAT_SATURATION].bits, 0)]
        s.get(FLOAT_SATURATION)


def _bad_pairs(builder: CaseBuilder) -> None:
    layout = layout_of(builder.spec)
    fields, width = list(layout.whole), layout.width
    malformed = malformed_pairs(width, fields)
    single_bits = [(bit, bit) for bit in range(width)]
    pairs = [*sorted(layout.partial), *single_bits, (0, width - 1), *malformed]
    for (start, end), (_, later) in zip(fields, [*fields[1:], fields[-1]], strict=True):
        pairs += [(start - 1, end), (start, end + 1), (start, later)]
    standard = set(pairs)
    if builder.has("full"):
        pairs += [(start, end) for start in range(width) for end in range(start, width)]
    for pair in dict.fromkeys(pair for pair in pairs if pair not in layout.whole):
        nearest = min(fields, key=lambda field: abs(field[0] - pair[0]) + abs(field[1] - pair[1]))
        name, full = f"{pair[0]}..{pair[1]}", pair not in standard
        smoke = pair == (0, width - 1)
        if s := builder.case(f"ctrl/bits/set/{name}", "ctrl.bits", smoke=smoke, full=full):
            s.set_all(away_from_defaults=False)
            s.invalid(st.SetCtrlSpr(*pair, 1), st.SetCtrlSpr(*nearest, 1))
            s.get()
        if not full and (s := builder.case(f"ctrl/bits/reset/{name}", "ctrl.bits")):
            s.set_all(away_from_defaults=True)
            s.invalid(st.ResetCtrlSpr(*pair), st.ResetCtrlSpr(*fields[-1]))
            s.get()
        if pair in layout.partial and (s := builder.case(f"ctrl/bits/clear/{name}", "ctrl.bits")):
            for key in (ATOMIC_TYPE, ATOMIC_OP):
                s.set(key, max(builder.spec.fields[key].codes))
            s.add(st.SetCtrlSpr(*pair, 0))
            s.get(ATOMIC_TYPE, ATOMIC_OP)
        if pair in malformed and (s := builder.case(f"ctrl/bits/get/{name}", "ctrl.get")):
            s.invalid(st.GetCtrlSpr(*pair), st.GetCtrlSpr(0, width - 1))


def _setters(builder: CaseBuilder) -> None:
    takes = builder.spec.dtypes("SetAtomicAdd")
    for name, setter in SETTERS.items():
        for dtype in CORE_DTYPES:
            rule = "atomic.setters" if dtype in takes else "atomic.types"
            if s := builder.case(f"ctrl/setter/{name}/{short_name(dtype)}", rule):
                earlier_operations = ["min", "max", "add"]
                if dtype not in takes:  # a program holds at most one invalid call
                    earlier_operations = ["max" if name == "min" else "min"]
                for earlier in earlier_operations:
                    s.set_atomics("int16_t" if dtype == "int32_t" else "int32_t", earlier)
                    s.invalid(setter(dtype), None if dtype in takes else setter(takes[0]))
                    s.get(ATOMIC_TYPE, ATOMIC_OP)
    if s := builder.case("ctrl/setter/disable", "atomic.disable"):
        for dtype, operation in zip(takes, cycle(ATOMIC_OPERATIONS)):
            s.set_atomics(dtype, operation)
            s.add(st.DisableDmaAtomic())
            s.get(ATOMIC_TYPE, ATOMIC_OP)
