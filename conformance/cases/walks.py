"""Long programs of calls drawn at random, in which every step's effect is read.

They look for state that leaks between calls of different kinds, which no bin describes.
"""

from itertools import product

from ascert.conformance.cases.builder import CaseBuilder, CaseScript
from ascert.conformance.programs.choices import SeededChoices
from ascert.conformance.programs.ctrl_calls import ONE_BIT_FIELDS, field_slug
from ascert.conformance.programs.histories import DECIDING, every_kind
from ascert.conformance.programs.matrices import small_operands
from ascert.conformance.programs.walker import Walker
from ascert.model.features.matrices import TILE
from ascert.model.switches import read_as
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, short_name
from ascert.spec.fields import FLOAT_SATURATION, HIFLOAT8
from ascert.spec.schema import OperandsRule

_CALLS = 120
_TYPES = {"loop": ("int8_t", "half"), "ctrl": ("int32_t", "float")}  # `state` has all the atomics'


def add_cases(builder: CaseBuilder) -> None:
    dtypes = builder.spec.dtypes("SetAtomicAdd")
    for area, dtype, level in product(("loop", "ctrl", "state"), dtypes, ("valid", "refusals")):
        name = f"{area}/walk/calls/{short_name(dtype)}/{level}"
        name = name if area == "ctrl" else builder.named(name)
        rule = "ctrl.set" if area == "ctrl" else "copy.blocks"
        # An extension's budget has room for one.
        is_spare = bool(builder.path) and (area, dtype, level) != ("loop", "half", "refusals")
        if dtype in _TYPES.get(area, dtypes) and (s := builder.case(name, rule, full=is_spare)):
            _calls(s, area, dtype, level == "refusals")
    for key in ONE_BIT_FIELDS:
        if s := builder.case(f"ctrl/walk/written-under-others/{field_slug(key)}", key):
            _under_others(s, key)
    for number in range(6):
        if s := builder.case(f"mmad/walk/{number}", "mmad.product"):
            _products(s)


def _calls(s: CaseScript, area: str, dtype: DType, refusals: bool) -> None:
    """Calls of every kind that the area's profile has."""
    choices, spec = SeededChoices(s.id), s.spec
    fields = [key for key in spec.fields if key != HIFLOAT8 and area != "loop"]
    same_size = [each for each in spec.dtypes("SetAtomicAdd") if SIZE[each] == SIZE[dtype]]
    walker = Walker(
        s, choices, [*fields, *fields[:2]], (dtype, choices.pick(same_size)), shared=True
    )
    kinds = [kind for kind in s.builder.kinds if refusals or not kind.refused]
    if area == "loop":
        kinds = [kind for kind in kinds if kind.path or kind.op in ("SetPadValue", "InitSocState")]
    else:
        s.set(FLOAT_SATURATION, "saturate")  # its power-on value is open
        kinds = [
            kind for kind in kinds if area == "state" or not (kind.path or kind.op == "SetPadValue")
        ]
    uses = [kind for kind in kinds if kind.is_use and (kind.path or area == "ctrl")]
    kinds += 3 * uses + [kind for kind in kinds if kind.op.startswith(("SetCtrl", "SetAtomic"))]
    walker.call(next(kind for kind in uses if st.OPS[kind.op].family == "copy"))
    for turn in range(_CALLS):
        walker.call(choices.pick(kinds), observed=choices.one_in(2))
        if choices.one_in(6):
            walker.overwrite()
        if turn % 12 == 11:
            walker.read_all()


def _under_others(s: CaseScript, key: str) -> None:
    """Writes a field while another is changed. A unit's copy of it may be gated, and miss that."""
    walker, fields = Walker(s, SeededChoices(s.id), [key]), s.spec.fields
    uses = [kind for kind in every_kind() if kind.is_use and key in DECIDING.get(kind.name, ())]
    s.set(FLOAT_SATURATION, "saturate")  # its power-on value is open
    for other in (each for each in ONE_BIT_FIELDS if each != key):
        for code in (1 - fields[key].default, fields[key].default):
            s.set(other, 1 - fields[other].default)
            s.set(key, code)
            s.set(other, fields[other].default)
            for use in uses:
                walker.call(use)


def _products(s: CaseScript) -> None:
    """Products whose shapes grow and shrink, with zero tiles, to show left-over data."""
    choices, field = SeededChoices(s.id), s.spec.fields[HIFLOAT8]
    rows = s.spec.rule("mmad.product", OperandsRule).operands
    code, types = field.default, [choices.pick(rows)[:2], (field.dtypes[0], field.dtypes[0])]
    for _ in range(12):
        a, b = choices.pick(types)
        m, n, k = (choices.pick((1, 3, TILE, TILE, TILE + 1)) for _ in range(3))
        if choices.one_in(4):
            s.set(HIFLOAT8, code := 1 - code)
        operands = []
        for dtype, shape in zip(read_as(s.spec, a, b, code), ((m, k), (k, n)), strict=True):
            matrix = small_operands(choices.data(shape[0] * shape[1]), dtype).reshape(shape).copy()
            if choices.one_in(3):
                matrix[:TILE, :TILE] = 0
            operands.append(matrix.tobytes().hex())
        s.add(st.Mmad(a, b, m, n, k, *operands))
